AC_PREREQ([2.69])
AC_INIT([drivegraph], [1.0.0])
AC_CONFIG_SRCDIR([lib/include/drivegraph.h])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_MACRO_DIR([.aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

$SHELL "$srcdir/lib/apps/install/folders.sh" check "$prefix" || AC_MSG_ERROR([choose another prefix])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
AM_CONDITIONAL([HAVE_SHARED], [test "$enable_shared" = yes])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

dnl current:revision:age, by libtool's rules. A release may add to the API but never takes away.
AC_SUBST([LIBRARY_VERSION], [1:0:0])

AC_ARG_ENABLE([avx2],
  [AS_HELP_STRING([--disable-avx2], [leave out the code for processors that have AVX2])])
AS_IF([test "$enable_avx2" != no],
  [AC_MSG_CHECKING([whether functions can be chosen by the processor at run time])
   AC_LINK_IFELSE(
     [AC_LANG_PROGRAM([[__attribute__((target_clones("avx2", "default"))) static int f(int x) { return x; }]],
                      [[return f(0);]])],
     [AC_DEFINE([HAVE_TARGET_CLONES]) AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])])

AC_SEARCH_LIBS([atan2], [m])
PKG_PROG_PKG_CONFIG

dnl Distributions do not agree on the name of Lua's module.
LUA_MODULE=lua5.4
for module in lua5.4 lua-5.4 lua54 lua; do
  PKG_CHECK_EXISTS([$module >= 5.4 $module < 5.5], [LUA_MODULE=$module; break])
done
AC_SUBST([REQUIRED_MODULES], ["libxml-2.0 yaml-0.1 $LUA_MODULE libpng libtiff-4 >= 4.5"])
dnl drivegraph.pc names PROJ as a library. As a module, it would make a host that links
dnl libdrivegraph.a need the development files of all that libcurl uses.
PKG_CHECK_MODULES([PROJ], [proj >= 8], [LIBS="$PROJ_LIBS $LIBS"])
PKG_CHECK_MODULES([DEPS], [$REQUIRED_MODULES proj])

dnl libgeotiff seldom has a pkg-config file, and its headers may be in a folder of their own.
for folder in /usr/include/geotiff /usr/include/libgeotiff; do
  AS_IF([test -f "$folder/geotiff.h"], [DEPS_CFLAGS="$DEPS_CFLAGS -isystem $folder"])
done
AC_SEARCH_LIBS([GTIFNew], [geotiff], [], [AC_MSG_ERROR([libgeotiff is needed])], [$DEPS_LIBS])
AC_SEARCH_LIBS([pthread_mutex_lock], [pthread])
AC_SEARCH_LIBS([dladdr], [dl])

dnl The first fit loads cminpack, so only its header is used here.
PKG_CHECK_MODULES([CMINPACK], [cminpack], [DEPS_CFLAGS="$DEPS_CFLAGS $CMINPACK_CFLAGS"])

dnl What the command itself uses.
PKG_CHECK_MODULES([APPS], [jansson >= 2.11 glib-2.0 >= 2.68 yaml-0.1])
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

dnl Only the benchmark and an example use Bullet.
PKG_CHECK_MODULES([BULLET], [bullet], [have_bullet=yes], [have_bullet=no])
AM_CONDITIONAL([HAVE_BULLET], [test "$have_bullet" = yes])

dnl The optional parts add to these.
AC_SUBST([OPTIONAL_CFLAGS])
AC_SUBST([COMMAND_LIBS])
m4_include([lib/apps/fmi/configure.m4])
m4_include([lib/apps/python/configure.m4])
m4_include([lib/apps/cli/sweep/configure.m4])
m4_include([lib/apps/web/configure.m4])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [EXTRA_CFLAGS="-Werror"])
AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [EXTRA_CFLAGS="$EXTRA_CFLAGS -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"])
AC_SUBST([EXTRA_CFLAGS])
AC_ARG_ENABLE([assertions],
  [AS_HELP_STRING([--enable-assertions], [check the invariants of the library as it runs])])
AS_IF([test "$enable_assertions" = yes], [AC_DEFINE([DG_ASSERTIONS])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([the optional parts, as doc/how-to/install.md describes them:
  serve and --report: $have_web
  fmu:                $have_fmi
  Python:             $have_python
  sweeps under MPI:   $have_mpi])
