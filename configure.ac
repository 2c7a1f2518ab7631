AC_PREREQ([2.69])
AC_INIT([cldiverge], [0.2.0])
AC_CONFIG_SRCDIR([lib/store/records.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AC_PROG_CC
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_PROG_RANLIB
AC_PROG_LN_S

AC_ARG_ENABLE([werror],
	[AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "x$enable_werror" = xyes])
AM_CONDITIONAL([X86_64], [test "x$host_cpu" = xx86_64])

PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.26])
PKG_CHECK_MODULES([ZSTD], [libzstd >= 1.4])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.12])
PKG_CHECK_MODULES([MPFR], [mpfr >= 4.0])
PKG_CHECK_MODULES([LIBDW], [libdw >= 0.176])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing (Debian: uthash-dev)])])
AC_CHECK_HEADER([CL/cl_icd.h], [],
	[AC_MSG_ERROR([the OpenCL headers are missing (Debian: opencl-headers)])],
	[#define CL_TARGET_OPENCL_VERSION 300])

# libclang is loaded at run time, so only its headers are needed here. Debian and Ubuntu keep them
# outside the compiler's search path. Any version from 11 on will do.
AC_ARG_VAR([LIBCLANG_CFLAGS], [C compiler flags that find clang-c/Index.h])
AC_MSG_CHECKING([for the headers of libclang])
has_libclang_headers() {
	saved_CPPFLAGS=$CPPFLAGS
	CPPFLAGS="$CPPFLAGS $LIBCLANG_CFLAGS"
	AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <clang-c/Index.h>]], [[return CXType_Atomic;]])],
		[found=yes], [found=no])
	CPPFLAGS=$saved_CPPFLAGS
	test $found = yes
}
if ! has_libclang_headers && test -z "$LIBCLANG_CFLAGS"; then
	for folder in "$(llvm-config --includedir 2>/dev/null)" /usr/lib/llvm-*/include; do
		LIBCLANG_CFLAGS="-isystem $folder"
		test -e "$folder/clang-c/Index.h" && has_libclang_headers && break
	done
fi
AC_MSG_RESULT([$found])
AS_IF([test $found = no],
	[AC_MSG_ERROR([clang-c/Index.h is missing or older than version 11 (Debian: libclang-dev).
If it is in an unusual place, set LIBCLANG_CFLAGS='-isystem FOLDER'])])

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pow], [m])

# An application may configure or shut down its SQLite, or bring another version of it or of zstd,
# so the shim gets hidden copies of its own wherever the static archives can go into a library.
AC_MSG_CHECKING([whether the shim can have private copies of SQLite and zstd])
private_libs=$(echo "$SQLITE_LIBS $ZSTD_LIBS" | sed -E 's/-l(sqlite3|zstd)/-l:lib\1.a/g')
saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
CFLAGS="$SQLITE_CFLAGS $ZSTD_CFLAGS -fPIC -shared -pthread -Wl,--exclude-libs,ALL -Wl,-z,defs -Wl,-z,text"
LIBS="$private_libs $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <sqlite3.h>
#include <zstd.h>]], [[return sqlite3_initialize() + !ZSTD_createCCtx() + !ZSTD_createDCtx();]])],
	[AC_MSG_RESULT([yes])
	 SHIM_LIBS=$private_libs],
	[AC_MSG_RESULT([no])
	 AC_MSG_WARN([the shim will share SQLite and zstd with the applications that it records])
	 SHIM_LIBS="$SQLITE_LIBS $ZSTD_LIBS"])
CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS
AC_SUBST([SHIM_LIBS])

# Only `make check` needs these. The first python3 on the path may lack the system's modules.
PKG_CHECK_MODULES([CMOCKA], [cmocka >= 1.1], [], [CMOCKA_LIBS=-lcmocka])
AC_ARG_VAR([PYTHON], [a Python with pytest and numpy, for the tests])
AC_MSG_CHECKING([for a Python with pytest and numpy])
for PYTHON in $PYTHON /usr/bin/python3 python3 :; do
	$PYTHON -c 'import numpy, pytest' 2>/dev/null && break
done
AC_MSG_RESULT([$PYTHON])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
