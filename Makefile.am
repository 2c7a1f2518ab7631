AM_CPPFLAGS = -I$(top_srcdir) -include config.h -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	$(SQLITE_CFLAGS) $(ZSTD_CFLAGS) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS) $(MPFR_CFLAGS) \
	$(LIBDW_CFLAGS) $(LIBCLANG_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden -Wall -Wextra -Wconversion
if WERROR
AM_CFLAGS += -Werror
endif

bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = libengine.a
CLEANFILES =
libengine_a_SOURCES =
EXTRA_DIST = LICENSE .clang-format .clang-tidy scripts .ci

# The source files that match some patterns.
in_tree = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1))))

# The lists of sources name only .c files.
EXTRA_DIST += $(call in_tree,$(foreach top,lib replay analysis tools shim, \
	$(top)/*.h $(top)/*/*.h $(top)/*/*/*.h))

include lib/Makefile.inc
include replay/Makefile.inc
include analysis/Makefile.inc
include tools/Makefile.inc
include shim/Makefile.inc
include docs/Makefile.inc
include packaging/Makefile.inc
include tests/Makefile.inc
include tests/analysis/explain/Makefile.inc
include tests/analysis/instrument/Makefile.inc
