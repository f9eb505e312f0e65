dnl The Python package. It loads the shared library, which Python cannot if that has sanitizers.
AC_ARG_VAR([PYTHON], [Python 3.10 or later, with cffi and NumPy])
AC_ARG_WITH([python],
  [AS_HELP_STRING([--with-python], [build the Python package @<:@if cffi and NumPy are found@:>@])])
AC_MSG_CHECKING([for Python with cffi and NumPy])
have_python=no
AS_IF([test "$with_python" != no && test "$enable_shared" = yes && test "$enable_sanitizers" != yes],
  [for candidate in ${PYTHON:-python3 /usr/bin/python3}; do
    if "$candidate" -c 'import cffi, numpy, sys; sys.exit(sys.version_info < (3, 10))' \
        2>&AS_MESSAGE_LOG_FD; then
      PYTHON=$(command -v "$candidate") have_python=$PYTHON
      break
    fi
  done])
AC_MSG_RESULT([$have_python])
AS_IF([test "$with_python" = yes && test "$have_python" = no],
  [AC_MSG_ERROR([--with-python needs Python 3.10 with cffi and NumPy, and shared libraries])])
AM_CONDITIONAL([HAVE_PYTHON], [test "$have_python" != no])

dnl A folder under the prefix that this Python searches; Debian's is not the usual one.
AS_IF([test "$have_python" != no],
  [python_prefix=$prefix
  test "$python_prefix" = NONE && python_prefix=$ac_default_prefix
  pythondir='${prefix}'/$("$PYTHON" -c '
import os, site, sys
prefix, usual = sys.argv.pop(), "lib/apps/python{0}.{1}/site-packages".format(*sys.version_info)
folders = (os.path.relpath(folder, prefix or "/") for folder in site.getsitepackages())
print(next((folder for folder in folders if folder.startswith("lib")), usual))' "$python_prefix")])
AC_SUBST([pythondir])
