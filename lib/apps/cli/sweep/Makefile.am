# The sweep command.

command_sources += \
	lib/apps/cli/sweep/command.c \
	lib/apps/cli/sweep/dispatch.c \
	lib/apps/cli/sweep/ranks.c \
	lib/apps/cli/sweep/results.c \
	lib/apps/cli/sweep/sweep.h \
	lib/apps/cli/sweep/transport.h

# The command loads this only under mpirun, so that no other use of it pays for MPI's libraries.
if HAVE_MPI
mpidir = $(pkglibdir)
mpi_LTLIBRARIES = lib/apps/cli/sweep/mpi.la
lib_apps_cli_sweep_mpi_la_SOURCES = lib/apps/cli/sweep/mpi.c lib/apps/cli/sweep/transport.h
lib_apps_cli_sweep_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
lib_apps_cli_sweep_mpi_la_LDFLAGS = -module -shared -avoid-version -no-undefined
lib_apps_cli_sweep_mpi_la_LIBADD = $(MPI_LIBS)
EXTRA_lib_apps_cli_sweep_mpi_la_DEPENDENCIES = install-folders
endif

EXTRA_DIST += tests/cli/sweep_harness.sh
