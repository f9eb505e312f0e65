# Snapshots. Their tests are among the Check suites and the shell tests; this is what those read.

EXTRA_DIST += tests/snapshots/benches.xml tests/snapshots/climb.yaml tests/snapshots/joints.xml \
	tests/snapshots/parts.yaml tests/snapshots/ruts.yaml
