dnl It asks the machine what it is, runs programs of its own, and installs to sbin with a baked path.
AC_INIT([configured], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_DEFINE_UNQUOTED([MACHINE], ["`uname -m`"])
AC_RUN_IFELSE([AC_LANG_PROGRAM([], [return sizeof(void *) != 4])], [AC_DEFINE([BITS], [32])], [AC_DEFINE([BITS], [64])])
AC_ARG_ENABLE([loud], [], [AC_DEFINE([VOICE], ["LOUD"])], [AC_DEFINE([VOICE], ["quiet"])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
