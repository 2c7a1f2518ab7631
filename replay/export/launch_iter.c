#include "replay/export/launch_iter.h"

#include "lib/base/number.h"
#include "replay/runner/kernel_probe.h"
#include "replay/runner/policy.h"

int launch_iter_open(struct launch_iter *iter, struct reader *reader,
		     const struct selection *selection, const char *device, const char *icd,
		     struct error *err)
{
	bool is_light = reader_run(reader)->mode == MODE_LIGHT;

	*iter = (struct launch_iter){reader, .types = types_open(reader, probe_list_kernels)};
	if (survey_launches(&iter->survey, reader, selection, err) < 0)
		return -1;

	bool is_loaded = !is_light || catalog_load(&iter->catalog, icd, &iter->arena, err) == 0;
	/* Any device may regenerate the bytes, since they are checked against their digests. */
	iter->catalog.allows_any_platform = true;
	if (!is_loaded || launch_restorer_begin(&iter->restorer, reader, &iter->catalog, device,
						selection, err) < 0)
		return fail(err, "a light capture must be replayed to be exported: %s", err->text);
	return 0;
}

int launch_iter_next(struct launch_iter *iter, struct selected_launch *selected,
		     struct arena *arena, struct error *err)
{
	struct command *command = &selected->command;
	int found = launch_restorer_next(&iter->restorer, command, arena, err);

	if (found <= 0)
		return found;
	selected->kernel = reader_kernel(iter->reader, command->launch.kernel, err);
	if (!selected->kernel)
		return -1;
	selected->no_inputs_reason = why_not_replayable(command, arena);
	if (!selected->no_inputs_reason)
		selected->no_inputs_reason = iter->restorer.no_inputs_reason;
	selected->no_results_reason = command->state == STATE_DONE
					      ? iter->restorer.no_results_reason
					      : "the capture ends before its result";
	return 1;
}

void launch_iter_close(struct launch_iter *iter)
{
	launch_restorer_close(&iter->restorer);
	survey_free(&iter->survey);
	types_close(iter->types);
	arena_free(&iter->arena);
}

/* Poses as the other side of a comparison, to be shown each typed part of the memory. */
struct memory_visitor {
	struct side_locator locator;
	void (*visit)(void *context, const struct typed_arg *typed_arg);
	void *context;
};

static bool any_access(struct side_locator *locator, uint64_t access)
{
	(void)locator;
	(void)access;
	return true;
}

static int visit_and_skip(struct side_locator *locator, struct typed_arg *typed_arg,
			  struct compared_side *other, struct difference_filter **filter,
			  struct error *err)
{
	const struct memory_visitor *memory_visitor = (struct memory_visitor *)locator;

	(void)other;
	(void)filter;
	(void)err;
	memory_visitor->visit(memory_visitor->context, typed_arg);
	return 0;
}

int selected_launch_visit_memory(const struct selected_launch *selected,
				 const struct compare_options *compare_options, struct types *types,
				 void (*visit)(void *context, const struct typed_arg *typed_arg),
				 void *context, struct arena *arena, struct error *err)
{
	struct memory_visitor memory_visitor = {{any_access, visit_and_skip}, visit, context};
	struct judgement unused;

	return launch_compare_with_locator(compare_options, types, &selected->command,
					   &memory_visitor.locator, &unused, arena, err);
}

uint8_t *content_copy(struct reader *reader, const struct content *content, uint64_t offset,
		      uint64_t size, struct arena *arena, struct error *err)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
	uint8_t *bytes = size < memory / 2 ? arena_alloc(arena, size, 1) : NULL;

	if (!bytes) {
		error_set(err, "a launch has %s in one piece, too much for this machine's memory",
			  number_size(size).text);
		return NULL;
	}
	return reader_read(reader, content, offset, bytes, size, err) < 0 ? NULL : bytes;
}
