# Snapshots. Their tests are among the Check suites and the shell tests; this is what those read.

EXTRA_DIST += tests/snapshots/benches.xml tests/snapshots/climb.yaml tests/snapshots/joints.xml \
	tests/snapshots/hydraulics.xml \
	tests/snapshots/parts.yaml tests/snapshots/ruts.yaml tests/snapshots/format_1/at_1_s.state \
	tests/snapshots/format_1/ramp.lua tests/snapshots/format_1/ramp.xml \
	tests/snapshots/format_1/scene.yaml tests/snapshots/world.yaml tests/snapshots/wrecker.xml \
	tests/snapshots/shapes.xml tests/snapshots/tracks.yaml tests/snapshots/wedge.obj

TESTS += examples/rewind
check_PROGRAMS += examples/rewind
examples_rewind_LDADD = libdrivegraph.la

snapshots_tidy_files = examples/rewind.c tests/bench/scenes.c tests/bench/scripts.c \
	tests/bench/snapshots.c

# What snapshots, scripts and scenes cost.
EXTRA_PROGRAMS += tests/bench/scenes tests/bench/scripts tests/bench/snapshots
BENCHMARKS += tests/bench/scripts tests/bench/snapshots tests/bench/scenes
tests_bench_scenes_SOURCES = tests/bench/scenes.c tests/bench/course.c
tests_bench_scenes_LDADD = libcore.la
tests_bench_scripts_SOURCES = tests/bench/scripts.c tests/bench/course.c
tests_bench_scripts_LDADD = libcore.la
tests_bench_snapshots_SOURCES = tests/bench/snapshots.c tests/bench/course.c
tests_bench_snapshots_LDADD = libcore.la
