# The comparison with Project Chrono.
