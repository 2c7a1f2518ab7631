/* Builds the check side's program for Oclgrind, and executes it once in a fresh process. */
#include <inttypes.h>

#include "analysis/explain/observe/oclgrind/oclgrind_private.h"
#include "lib/base/file.h"
#include "lib/driver/describe.h"
#include "lib/program/flag_meaning.h"
#include "lib/util/scratch.h"

/* The race detector needs some 50 bytes for each byte of a buffer. */
#define MAX_BYTES_FOR_RACES MIB(20)
#define MAX_REPORTS 20000
#define MAX_LOG_BYTES MIB(256)

#define GUARDED(function) \
	"#define " function \
	"(image, at, pixel) (all((at) >= 0 && (at) < get_image_dim(image)) ? " function \
	"(image, at, pixel) : (void)0)\n"

static const char image_guards[] =
	GUARDED("write_imagef") GUARDED("write_imagei") GUARDED("write_imageui");

bool oclgrind_has_room_for_races(const struct launch_analysis *analysis)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < analysis->launch->command.access_count; i++)
		bytes += analysis->launch->inputs[i].size;
	return bytes <= MAX_BYTES_FOR_RACES;
}

/* Oclgrind reads these variables once, so each execution needs a process of its own. */
static const char *const *oclgrind_environment(const struct oclgrind_run *oclgrind, const char *log,
					       struct arena *arena)
{
	const char *variables[] = {
		must(arena_printf(arena, "OCLGRIND_DATA_RACES=%d", oclgrind->checks_races)),
		must(arena_printf(arena, "OCLGRIND_UNINITIALIZED=%d", oclgrind->checks_uninit)),
		must(arena_printf(arena, "OCLGRIND_LOG=%s", log)),
		must(arena_printf(arena, "OCLGRIND_MAX_ERRORS=%d", MAX_REPORTS)),
		must(arena_printf(arena, "OCLGRIND_LOCAL_MEM_SIZE=%" PRIu64,
				  OCLGRIND_LOCAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_GLOBAL_MEM_SIZE=%" PRIu64,
				  OCLGRIND_GLOBAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_CONSTANT_MEM_SIZE=%" PRIu64,
				  OCLGRIND_GLOBAL_MEMORY)),
		"OCLGRIND_MAX_WGSIZE=65536",
		"OCLGRIND_NUM_THREADS=1",
		"OCLGRIND_QUICK=0",
		"OCLGRIND_INTERACTIVE=0",
		"OCLGRIND_UNIFORM_WRITES=0",
		NULL,
	};

	return must(arena_copy(arena, variables, sizeof variables));
}

static bool asks_for_version_3(const struct flag *flag)
{
	return strncmp(flag->name, "-cl-std=CL3.", strlen("-cl-std=CL3.")) == 0;
}

/* The flag that replaces -cl-std=CL3.x. An Oclgrind that reports OpenCL 1.2 rejects those. */
static const char *language_flag(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags all = analysis_flags(analysis, setup);

	for (size_t i = 0; i < all.count; i++)
		if (asks_for_version_3(&all.items[i]) &&
		    opencl_version(setup->target->device.version) >= 300)
			return "-cl-std=CL3.0";
	return "";
}

/*
 * The flags to drop. Oclgrind rejects other vendors' flags, which do not affect the program's
 * meaning.
 */
static const char *foreign_flags(const struct launch_analysis *analysis, const struct setup *setup,
				 struct arena *arena)
{
	struct flags all = analysis_flags(analysis, setup), foreign = {0};

	for (size_t i = 0; i < all.count; i++) {
		enum flag_effect effect = flag_meaning(&all.items[i])->effect;

		if ((effect != EFFECT_SOURCE && effect != EFFECT_ARITHMETIC) ||
		    asks_for_version_3(&all.items[i]))
			must_succeed(flags_append(&foreign, all.items[i], arena));
	}
	return must(flags_join(&foreign, arena));
}

/* Blanks #line directives, so that reports count lines as the application passed them. */
static struct program_texts without_line_directives(const struct launch_analysis *analysis,
						    struct program_texts changed,
						    struct arena *arena)
{
	struct program_texts texts = {.count = analysis->texts.count};

	texts.items = must(arena_alloc(arena, texts.count, sizeof *texts.items));
	for (size_t i = 0; i < texts.count; i++) {
		const struct program_text *own = &analysis->texts.items[i];
		const struct program_text *replacement =
			program_texts_find(&changed, own->build, own->name);
		struct bytes bytes = replacement ? replacement->bytes : own->bytes;

		texts.items[i] = (struct program_text){
			own->build, own->name, .bytes = line_directives_blank(bytes, arena)};
	}
	return texts;
}

static const char *failure_reason(const struct execution *result, const char *fatal,
				  struct arena *arena)
{
	if (fatal)
		return must(arena_printf(arena, "Oclgrind gave up: %s", fatal));
	if (result->reason && result->kind == OUTCOME_TIMED_OUT)
		return "it is too slow under Oclgrind";
	return result->reason ? must(arena_printf(arena, "under Oclgrind, %s", result->reason))
			      : NULL;
}

/* The first bytes of each buffer, so that the race detector has room for all. */
static void cut_buffers(const struct launch_analysis *analysis, struct variation *variation)
{
	const struct command *command = &analysis->launch->command;
	struct arena *arena = analysis->scratch;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct argument *arguments = must(
		arena_copy(arena, command->arguments, command->argument_count * sizeof *arguments));

	for (size_t i = 0; i < command->argument_count; i++) {
		struct argument *argument = &arguments[i];

		if (!argument->memory || argument->kind == ARG_IMAGE)
			continue;

		const struct bytes *input = &analysis->launch->inputs[argument->access];
		uint64_t size = MAX_BYTES_FOR_RACES / MAX(command->access_count, 2);
		if (input->size <= size || argument->offset >= size)
			continue;
		inputs[argument->access] = (struct bytes){input->data, size};
		argument->size = MIN(argument->size, size - argument->offset);
	}
	variation->inputs = inputs;
	variation->arguments = arguments;
}

struct execution oclgrind_execute(const struct launch_analysis *analysis,
				  struct oclgrind_run *oclgrind, const struct variation *given,
				  enum remap_order order, uint64_t limit_ns)
{
	struct arena *arena = analysis->scratch;
	struct setup setup = {analysis->explainer->oclgrind_target,
			      analysis->check_side.setup.side};
	struct variation variation = given ? *given : (struct variation){0};
	bool has_cut_buffers = oclgrind->checks_races && !oclgrind_has_room_for_races(analysis);
	struct error err;
	const char *folder = scratch_folder(&err);

	if (!folder) {
		oclgrind->reason = analysis_printf(analysis, "%s", err.text);
		return (struct execution){oclgrind->reason, .kind = OUTCOME_UNSUPPORTED};
	}

	const char *path =
		must(arena_printf(arena, "%s/oclgrind%zu.log", folder, task_pool_lane()));
	variation.dropped_flags = foreign_flags(analysis, &setup, arena);
	variation.added_flags =
		must(arena_printf(arena, "%s %s %s", oclgrind->is_optimised ? "" : OPT_DISABLE,
				  language_flag(analysis, &setup),
				  variation.added_flags ? variation.added_flags : ""));
	variation.texts = without_line_directives(analysis, variation.texts, arena);
	variation.range = &oclgrind->whole;
	if (has_cut_buffers)
		cut_buffers(analysis, &variation);
	if (oclgrind->guards_images)
		variation.preamble = must(arena_printf(
			arena, "%s%s", image_guards, variation.preamble ? variation.preamble : ""));
	if (order || !oclgrind_ran_all_groups(oclgrind))
		id_remap_apply(&variation, order, &oclgrind->whole, &oclgrind->part,
			       oclgrind->focus, arena);
	variation.is_isolated = true;
	variation.variables = oclgrind_environment(oclgrind, path, arena);
	variation.limit_ns = limit_ns;
	unlink(path);

	struct execution result = analysis_execute(analysis, &setup, &variation, arena);
	size_t size;
	char *log = file_read(path, MAX_LOG_BYTES, &size, arena, &err);
	const char *fatal = oclgrind_read_log(analysis, oclgrind, log);

	oclgrind->reason = failure_reason(&result, fatal, arena);
	if (!log && !oclgrind->reason)
		oclgrind->reason =
			must(arena_printf(arena, "Oclgrind's log cannot be read: %s", err.text));
	/* What follows a read beyond the cut is not what the launch does. */
	if (has_cut_buffers && oclgrind_find_report(oclgrind, REPORT_BAD_READ, REPORT_BAD_READ)) {
		oclgrind->reason = "its buffers are too large";
		oclgrind->reports.count = 0;
	}
	oclgrind->outputs = oclgrind->reason || has_cut_buffers ? NULL : result.outputs;
	oclgrind->duration_ns = result.duration_ns;
	return result;
}
