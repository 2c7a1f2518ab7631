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
	lib/base/lost_capture.c \
	lib/base/number.c \
	lib/base/process.c \
	lib/base/selection.c \
	lib/base/shim_settings.c

libstore_a_SOURCES = \
	lib/store/amend.c \
	lib/store/check.c \
	lib/store/chunk_reader.c \
	lib/store/chunk_writer.c \
	lib/store/command_scan.c \
	lib/store/content.c \
	lib/store/database.c \
	lib/store/destination.c \
	lib/store/detections.c \
	lib/store/digest.c \
	lib/store/lock.c \
	lib/store/parallel_hash.c \
	lib/store/reader.c \
	lib/store/recording.c \
	lib/store/records.c \
	lib/store/rows.c \
	lib/store/schema.c \
	lib/store/stream.c \
	lib/store/table.c \
	lib/store/untrusted.c \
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
	lib/driver/describe_process.c \
	lib/driver/digester.c \
	lib/driver/include_names.c \
	lib/driver/includes.c \
	lib/driver/status.c

libengine_a_SOURCES += \
	lib/clc/conditions.c \
	lib/clc/kernel_tree.c \
	lib/clc/kernel_tree_export.c \
	lib/clc/lexer.c \
	lib/clc/libclang.c \
	lib/clc/line_directives.c \
	lib/clc/math_function.c \
	lib/clc/parse.c \
	lib/clc/predefined.c \
	lib/clc/prelude.c \
	lib/clc/printf/call_graph.c \
	lib/clc/printf/printf_usage.c \
	lib/clc/printf/spirv.c \
	lib/clc/source/formula.c \
	lib/clc/source/location.c \
	lib/clc/source/macros.c \
	lib/clc/source/preprocessed.c \
	lib/clc/source/program_text.c \
	lib/clc/source/splice.c \
	lib/clc/source/stringify.c \
	lib/clc/source/syntax.c \
	lib/clc/source/syntax_export.c \
	lib/clc/types/guess.c \
	lib/clc/types/layout.c \
	lib/clc/types/outline.c \
	lib/clc/types/overrun.c \
	lib/clc/types/pixel.c \
	lib/clc/types/pointer_uses.c \
	lib/clc/types/provenance.c \
	lib/clc/types/signature.c \
	lib/clc/types/type.c \
	lib/clc/types/type_walk.c \
	lib/clc/types/types.c \
	lib/clc/types/value.c \
	lib/clc/types/value_text.c \
	lib/clc/types/write_only.c \
	lib/compare/accumulator.c \
	lib/compare/address_filter.c \
	lib/compare/argument_ranges.c \
	lib/compare/byte_source.c \
	lib/compare/census.c \
	lib/compare/compare.c \
	lib/compare/compare_options.c \
	lib/compare/expectation.c \
	lib/compare/expectation_npy.c \
	lib/compare/expectation_text.c \
	lib/compare/heatmap/array_shape.c \
	lib/compare/heatmap/heatmap.c \
	lib/compare/heatmap/heatmap_set.c \
	lib/compare/judgement.c \
	lib/compare/launch_compare.c \
	lib/compare/printf_text.c \
	lib/compare/severity.c \
	lib/compare/spread.c \
	lib/compare/summary.c \
	lib/compare/typed_arg.c \
	lib/compare/unmeasured.c \
	lib/program/binary_origins.c \
	lib/program/build_source.c \
	lib/program/device_model.c \
	lib/program/driver_settings.c \
	lib/program/flag_history.c \
	lib/program/flag_list.c \
	lib/program/flag_meaning.c \
	lib/program/flag_order.c \
	lib/program/host_place.c \
	lib/program/include_tree.c \
	lib/program/modifier.c \
	lib/program/program.c \
	lib/program/quirks.c \
	lib/program/record_text.c \
	lib/program/reported_flags.c \
	lib/program/spec_constants.c \
	lib/program/symbolizer.c \
	lib/util/child.c \
	lib/util/free_memory.c \
	lib/util/map.c \
	lib/util/notes.c \
	lib/util/relocate.c \
	lib/util/scratch.c \
	lib/util/string_set.c \
	lib/util/task_pool.c \
	lib/util/text_decode.c \
	lib/util/text_diff.c \
	lib/util/text_escape.c \
	lib/util/wire.c
