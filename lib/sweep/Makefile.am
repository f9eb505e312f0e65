# The sweep command.

command_sources += \
	lib/sweep/axes.c \
	lib/sweep/command.c \
	lib/sweep/crew.c \
	lib/sweep/dispatch.c \
	lib/sweep/plan.c \
	lib/sweep/progress.c \
	lib/sweep/ranks.c \
	lib/sweep/results.c \
	lib/sweep/simulate.c \
	lib/sweep/sweep.h \
	lib/sweep/transport.h

# The command loads this only under mpirun, so that no other use of it pays for MPI's libraries.
if HAVE_MPI
mpidir = $(pkglibdir)
mpi_LTLIBRARIES = lib/sweep/mpi.la
lib_sweep_mpi_la_SOURCES = lib/sweep/mpi.c lib/sweep/transport.h
lib_sweep_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
lib_sweep_mpi_la_LDFLAGS = -module -shared -avoid-version -no-undefined
lib_sweep_mpi_la_LIBADD = $(MPI_LIBS)
EXTRA_lib_sweep_mpi_la_DEPENDENCIES = install-folders
endif

EXTRA_DIST += tests/cli/sweep_harness.sh
