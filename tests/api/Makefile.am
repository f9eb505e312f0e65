# The C API as hosts meet it. Its misuse and its parts are tested among the Check suites.

TESTS += tests/api/examples.sh tests/api/headers.sh tests/api/allocations tests/api/stepping \
	tests/api/threads
EXTRA_DIST += tests/api/examples.sh tests/api/headers.sh
AM_TESTS_ENVIRONMENT += CC='$(CC)' CXX='$(CXX)' EXTRA_CFLAGS='$(EXTRA_CFLAGS)'; \
	export CC CXX EXTRA_CFLAGS;

check_PROGRAMS += examples/analysis examples/own_component examples/own_terrain
examples_analysis_LDADD = libdrivegraph.la
examples_own_component_LDADD = libdrivegraph.la
examples_own_terrain_LDADD = libdrivegraph.la

EXTRA_DIST += tests/api/bullet.sh tests/api/raft.h
if HAVE_BULLET
TESTS += tests/api/bullet.sh
check_PROGRAMS += examples/bullet_host
examples_bullet_host_SOURCES = examples/bullet_host.cpp
examples_bullet_host_CPPFLAGS = $(AM_CPPFLAGS) $(BULLET_CFLAGS)
examples_bullet_host_CXXFLAGS = $(EXTRA_CFLAGS)
examples_bullet_host_LDADD = libdrivegraph.la $(BULLET_LIBS)
endif

# With a pool of its own that has no chunks, so that each piece of a pool can be the one to fail.
check_PROGRAMS += tests/api/allocations
tests_api_allocations_SOURCES = tests/api/allocations.c tests/api/allocator.c \
	tests/api/allocator.h tests/api/workloads.c tests/api/workloads.h lib/base/pool.c
tests_api_allocations_CPPFLAGS = $(AM_CPPFLAGS) -DDG_POOL_UNCHUNKED
tests_api_allocations_LDADD = libcore.la -ldl

check_PROGRAMS += tests/api/stepping
tests_api_stepping_SOURCES = tests/api/stepping.c tests/api/allocator.c tests/api/allocator.h
tests_api_stepping_LDADD = libcore.la -ldl

# .ci/api runs this one under ThreadSanitizer too.
check_PROGRAMS += tests/api/threads
tests_api_threads_LDADD = libcore.la

api_tidy_files = examples/analysis.c \
	examples/own_component.c examples/own_terrain.c tests/api/allocations.c \
	tests/api/allocator.c tests/api/workloads.c tests/api/stepping.c tests/api/threads.c \
	tests/python/baseline.c
