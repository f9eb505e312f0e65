dnl `drivegraph fmu` needs libzip, and a linker that can put Lua and libyaml into a shared object.
AC_ARG_WITH([fmi],
  [AS_HELP_STRING([--with-fmi], [let the command write FMUs @<:@if libzip is found@:>@])])
have_fmi=no
AS_IF([test "$with_fmi" != no && test "$enable_shared" = yes],
  [PKG_CHECK_MODULES([ZIP], [libzip >= 1.0 libxml-2.0], [have_fmi=yes], [have_fmi=no])])

dnl See linkage.c for what is wrapped, and why.
AC_SUBST([FMU_LDFLAGS], ["-shared -Wl,-z,defs,--exclude-libs,ALL,--strip-debug"])
FMU_LDFLAGS="$FMU_LDFLAGS -Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr"
AC_SUBST([FMU_LIBS], [-Wl,-Bstatic])
for flag in `$PKG_CONFIG --libs $LUA_MODULE yaml-0.1`; do
  AS_CASE([$flag], [-lm|-ldl], [], [FMU_LIBS="$FMU_LIBS $flag"])
done
FMU_LIBS="$FMU_LIBS -Wl,-Bdynamic,--as-needed -lm -lpthread -ldl"

AS_IF([test "$have_fmi" = yes], [
  AC_MSG_CHECKING([whether Lua and libyaml can be linked into an FMU])
  usual_CFLAGS=$CFLAGS usual_LDFLAGS=$LDFLAGS usual_LIBS=$LIBS
  CFLAGS="$CFLAGS -fPIC" LDFLAGS="$LDFLAGS $FMU_LDFLAGS" LIBS=$FMU_LIBS
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[
    __attribute__((visibility("hidden"))) void *__wrap_stdin, *__wrap_stdout, *__wrap_stderr;
    int luaopen_base(void), luaopen_string(void), yaml_parser_parse(void);]],
    [[return luaopen_base() + luaopen_string() + yaml_parser_parse();]])], [], [have_fmi=no])
  CFLAGS=$usual_CFLAGS LDFLAGS=$usual_LDFLAGS LIBS=$usual_LIBS
  AC_MSG_RESULT([$have_fmi])])

AS_IF([test "$have_fmi" = yes],
  [OPTIONAL_CFLAGS="$OPTIONAL_CFLAGS $ZIP_CFLAGS" COMMAND_LIBS="$COMMAND_LIBS $ZIP_LIBS"],
  [test "$with_fmi" = yes],
  [AC_MSG_ERROR([--with-fmi needs libzip, static Lua and libyaml, and shared libraries])])
AM_CONDITIONAL([HAVE_FMI], [test "$have_fmi" = yes])
