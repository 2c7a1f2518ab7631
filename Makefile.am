AM_CPPFLAGS = -I$(top_srcdir) -include config.h -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	$(SQLITE_CFLAGS) $(ZSTD_CFLAGS) $(XXHASH_CFLAGS) $(JANSSON_CFLAGS) $(MPFR_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden -Wall -Wextra -Wconversion
if WERROR
AM_CFLAGS += -Werror
endif

bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES =
CLEANFILES =
libreplay_a_SOURCES =
EXTRA_DIST = LICENSE .clang-format .clang-tidy scripts .ci

# The source files that match some patterns.
in_tree = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1))))

include base/Makefile.inc
include store/Makefile.inc
include driver/Makefile.inc
include shim/Makefile.inc
include replay/Makefile.inc
include replay/audit/Makefile.inc
include replay/types/Makefile.inc
include replay/compare/Makefile.inc
include replay/printf/Makefile.inc
include replay/order/Makefile.inc
include replay/explain/Makefile.inc
include replay/diff/Makefile.inc
include replay/picture/Makefile.inc
include replay/explain/trace/Makefile.inc
include replay/export/Makefile.inc
include tools/Makefile.inc
include tools/audit/Makefile.inc
include tools/diff/Makefile.inc
include tools/explain/Makefile.inc
include tools/export/Makefile.inc
include tools/options/Makefile.inc
include tools/processes/Makefile.inc
include tools/record/Makefile.inc
include tools/replay/Makefile.inc
include tools/report/Makefile.inc
include tools/shard/Makefile.inc
include tools/show/Makefile.inc
include tools/view/Makefile.inc
include docs/Makefile.inc
include packaging/Makefile.inc
include tests/Makefile.inc
include tests/trace/Makefile.inc
