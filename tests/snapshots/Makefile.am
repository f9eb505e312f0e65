# Stored snapshots, and their benchmark.
