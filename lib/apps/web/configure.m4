dnl The report and the live page. They are built where CivetWeb, zlib and npm are found.
AC_ARG_ENABLE([web],
  [AS_HELP_STRING([--disable-web], [leave out serve and run --report, which need CivetWeb and npm])])
have_web=no
AS_IF([test "$enable_web" != no], [
  AC_PATH_PROG([NPM], [npm])
  AS_IF([test -n "$NPM"],
    [AC_CHECK_HEADER([civetweb.h],
      [AC_CHECK_LIB([civetweb], [mg_disable_connection_keep_alive],
        [AC_CHECK_LIB([z], [compress2], [have_web=yes])])])])])
AS_IF([test "$enable_web$have_web" = yesno],
  [AC_MSG_ERROR([the web part needs CivetWeb 1.15, zlib and npm])])
AS_IF([test "$have_web" = yes], [COMMAND_LIBS="$COMMAND_LIBS -lcivetweb -lyaml -lz"])
AM_CONDITIONAL([HAVE_WEB], [test "$have_web" = yes])
