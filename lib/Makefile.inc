# The shim links these three; the command links libengine.a as well.
noinst_LIBRARIES += libbase.a libstore.a libdriver.a
STORE = libstore.a libbase.a

libbase_a_SOURCES = \
	lib/base/arena.c \
	lib/base/descriptor.c \
	lib/base/directive.c \
	lib/base/error.c \
	lib/base/file.c \
	lib/base/flags.c \
	lib/base/number.c \
	lib/base/selection.c

libstore_a_SOURCES = \
	lib/store/census.c \
	lib/store/check.c \
	lib/store/chunk_reader.c \
	lib/store/chunk_writer.c \
	lib/store/content.c \
	lib/store/database.c \
	lib/store/destination.c \
	lib/store/digest.c \
	lib/store/guard.c \
	lib/store/hashing.c \
	lib/store/lock.c \
	lib/store/reader.c \
	lib/store/records.c \
	lib/store/rows.c \
	lib/store/schema.c \
	lib/store/stream.c \
	lib/store/table.c \
	lib/store/validate.c \
	lib/store/vfs.c \
	lib/store/writer.c

if X86_64
noinst_LIBRARIES += libdigest_avx2.a
libdigest_avx2_a_SOURCES = lib/store/digest_avx2.c
libdigest_avx2_a_CFLAGS = $(AM_CFLAGS) -mavx2
STORE += libdigest_avx2.a
endif

libdriver_a_SOURCES = \
	lib/driver/describe.c \
	lib/driver/digester.c \
	lib/driver/include_names.c \
	lib/driver/includes.c \
	lib/driver/loss_socket.c \
	lib/driver/process.c \
	lib/driver/recording.c \
	lib/driver/settings.c \
	lib/driver/sightings.c \
	lib/driver/status.c

libengine_a_SOURCES += \
	lib/clc/conditions.c \
	lib/clc/functions.c \
	lib/clc/kernel_tree.c \
	lib/clc/libclang.c \
	lib/clc/parse.c \
	lib/clc/predefined.c \
	lib/clc/prelude.c \
	lib/clc/printf/calls.c \
	lib/clc/printf/printing.c \
	lib/clc/printf/spirv.c \
	lib/clc/source/flat.c \
	lib/clc/source/formula.c \
	lib/clc/source/macros.c \
	lib/clc/source/quote.c \
	lib/clc/source/splice.c \
	lib/clc/source/syntax.c \
	lib/clc/source/trees.c \
	lib/clc/tokens.c \
	lib/clc/types/bounds.c \
	lib/clc/types/casts.c \
	lib/clc/types/guess.c \
	lib/clc/types/layout.c \
	lib/clc/types/outline.c \
	lib/clc/types/pixel.c \
	lib/clc/types/provenance.c \
	lib/clc/types/signature.c \
	lib/clc/types/stores.c \
	lib/clc/types/type.c \
	lib/clc/types/types.c \
	lib/clc/types/value.c \
	lib/clc/types/walk.c \
	lib/compare/addresses.c \
	lib/compare/compare.c \
	lib/compare/expect.c \
	lib/compare/expect_npy.c \
	lib/compare/expect_text.c \
	lib/compare/judge.c \
	lib/compare/judgement.c \
	lib/compare/magnitude.c \
	lib/compare/parties.c \
	lib/compare/picture/gallery.c \
	lib/compare/picture/picture.c \
	lib/compare/picture/shape.c \
	lib/compare/rule.c \
	lib/compare/source.c \
	lib/compare/spread.c \
	lib/compare/subject.c \
	lib/compare/tally.c \
	lib/compare/text.c \
	lib/compare/unmeasured.c \
	lib/program/account.c \
	lib/program/agent.c \
	lib/program/constants.c \
	lib/program/drivers.c \
	lib/program/flag_order.c \
	lib/program/meanings.c \
	lib/program/mirror.c \
	lib/program/program.c \
	lib/program/reported.c \
	lib/program/settings.c \
	lib/program/sources.c \
	lib/util/child.c \
	lib/util/crew.c \
	lib/util/free_memory.c \
	lib/util/map.c \
	lib/util/notes.c \
	lib/util/relocate.c \
	lib/util/scratch.c \
	lib/util/text.c \
	lib/util/text_diff.c \
	lib/util/wire.c
