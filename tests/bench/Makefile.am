# Included by the top Makefile.am. `make bench` runs each of BENCHMARKS.

timed = tests/bench/bench tests/bench/versus tests/bench/tuning tests/bench/scale \
	tests/bench/terrain tests/bench/command tests/bench/world
BENCHMARKS = $(timed)
EXTRA_PROGRAMS = $(timed) tests/bench/lap
EXTRA_DIST += tests/bench/instructions.sh tests/bench/pid.lua tests/bench/pid_8x8.xml

course = tests/bench/course.c tests/bench/course.h
tests_bench_bench_SOURCES = tests/bench/bench.c $(course)
tests_bench_bench_LDADD = libcore.la
tests_bench_scale_SOURCES = tests/bench/scale.c $(course)
tests_bench_scale_LDADD = libcore.la
tests_bench_terrain_SOURCES = tests/bench/terrain.c $(course)
tests_bench_terrain_LDADD = libcore.la
tests_bench_tuning_SOURCES = tests/bench/tuning.c $(course)
tests_bench_tuning_LDADD = libcore.la
tests_bench_world_SOURCES = tests/bench/world.c $(course)
tests_bench_world_LDADD = libcore.la

tests_bench_command_SOURCES = tests/bench/command.c tests/bench/rival.h $(course)
tests_bench_command_LDADD = libcore.la $(BULLET_LIBS)
tests_bench_lap_SOURCES = tests/bench/lap.c tests/bench/rival.h $(course)
tests_bench_lap_LDADD = libcore.la $(BULLET_LIBS)
tests_bench_versus_SOURCES = tests/bench/versus.c tests/bench/rival.h $(course)
tests_bench_versus_LDADD = libcore.la $(BULLET_LIBS)
if HAVE_BULLET
tests_bench_command_SOURCES += tests/bench/bullet.cpp
tests_bench_command_CPPFLAGS = $(tests_bench_versus_CPPFLAGS)
tests_bench_lap_SOURCES += tests/bench/bullet.cpp
tests_bench_lap_CPPFLAGS = $(tests_bench_versus_CPPFLAGS)
tests_bench_versus_SOURCES += tests/bench/bullet.cpp
tests_bench_versus_CPPFLAGS = $(AM_CPPFLAGS) $(BULLET_CFLAGS) -DHAVE_BULLET
endif

bench_sources = tests/bench/bench.c tests/bench/course.c tests/bench/lap.c tests/bench/scale.c \
	tests/bench/command.c tests/bench/terrain.c tests/bench/tuning.c tests/bench/versus.c \
	tests/bench/world.c

benchmarks: $(BENCHMARKS) tests/bench/lap $(bench_helpers)
bench: all benchmarks
	for each in $(BENCHMARKS); do DRIVEGRAPH_DATA='$(abs_top_srcdir)' $$each || exit; done
	DRIVEGRAPH_DATA='$(abs_top_srcdir)' tests/bench/bench awd_8x8 $(srcdir)/tests/bench/pid_8x8.xml
	DRIVEGRAPH_DATA='$(abs_top_srcdir)' $(SHELL) $(srcdir)/tests/bench/instructions.sh
.PHONY: bench benchmarks
