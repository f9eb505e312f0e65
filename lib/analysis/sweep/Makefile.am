# The sweep command.

command_sources += \
	lib/analysis/sweep/axes.c \
	lib/analysis/sweep/command.c \
	lib/analysis/sweep/crew.c \
	lib/analysis/sweep/dispatch.c \
	lib/analysis/sweep/plan.c \
	lib/analysis/sweep/progress.c \
	lib/analysis/sweep/ranks.c \
	lib/analysis/sweep/results.c \
	lib/analysis/sweep/simulate.c \
	lib/analysis/sweep/sweep.h \
	lib/analysis/sweep/transport.h

# The command loads this only under mpirun, so that no other use of it pays for MPI's libraries.
if HAVE_MPI
mpidir = $(pkglibdir)
mpi_LTLIBRARIES = lib/analysis/sweep/mpi.la
lib_analysis_sweep_mpi_la_SOURCES = lib/analysis/sweep/mpi.c lib/analysis/sweep/transport.h
lib_analysis_sweep_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
lib_analysis_sweep_mpi_la_LDFLAGS = -module -shared -avoid-version -no-undefined
lib_analysis_sweep_mpi_la_LIBADD = $(MPI_LIBS)
EXTRA_lib_analysis_sweep_mpi_la_DEPENDENCIES = install-folders
endif

EXTRA_DIST += tests/cli/sweep_harness.sh
