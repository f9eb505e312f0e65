dnl Sweeps across machines, with Open MPI. It is linked to a module, and not to the command.
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--with-mpi], [let sweeps run under mpirun @<:@if Open MPI is found@:>@])])
have_mpi=no
AS_IF([test "$with_mpi" != no && test "$enable_shared" = yes],
  [PKG_CHECK_MODULES([MPI], [ompi-c], [have_mpi=yes], [have_mpi=no])])
AS_IF([test "$with_mpi" = yes && test "$have_mpi" = no],
  [AC_MSG_ERROR([--with-mpi needs Open MPI (libopenmpi-dev) and shared libraries])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
