#include "replay/export/picker.h"

#include "lib/base/number.h"

int picker_open(struct picker *picker, struct reader *reader, const struct selection *selection,
		const char *device, const char *icd, struct error *err)
{
	bool is_light = reader_run(reader)->mode == MODE_LIGHT;

	*picker = (struct picker){reader, .types = types_open(reader)};
	if (survey_take(&picker->survey, reader, selection, err) < 0)
		return -1;

	bool is_loaded = !is_light || catalog_load(&picker->catalog, icd, &picker->arena, err) == 0;
	/* Any device may restore the bytes, since their recorded digests are checked. */
	picker->catalog.allows_any_platform = true;
	if (!is_loaded || restoration_begin(&picker->restoration, reader, &picker->catalog, device,
					    selection, err) < 0)
		return fail(err, "a light capture must be replayed to be exported: %s", err->text);
	return 0;
}

int picker_next(struct picker *picker, struct pick *pick, struct arena *arena, struct error *err)
{
	struct command *command = &pick->command;
	int found = restoration_next(&picker->restoration, command, arena, err);

	if (found <= 0)
		return found;
	if (!(pick->kernel = reader_kernel(picker->reader, command->launch.kernel, err)))
		return -1;
	pick->no_inputs = why_not_replayable(command, arena);
	if (!pick->no_inputs)
		pick->no_inputs = picker->restoration.inputs_lost;
	pick->no_results = command->state == STATE_DONE ? picker->restoration.outputs_lost
							: "the capture ends before its result";
	return 1;
}

void picker_close(struct picker *picker)
{
	restoration_close(&picker->restoration);
	survey_free(&picker->survey);
	types_close(picker->types);
	arena_free(&picker->arena);
}

/* An opponent that looks at each subject, and then has nothing to compare. */
struct onlooker {
	struct opponent opponent;
	void (*visit)(void *context, const struct subject *subject);
	void *context;
};

static bool any_access(struct opponent *opponent, uint64_t access)
{
	(void)opponent;
	(void)access;
	return true;
}

static int look_on(struct opponent *opponent, struct subject *subject, struct compared_side *other,
		   struct sieve **sieve, struct error *err)
{
	const struct onlooker *onlooker = (struct onlooker *)opponent;

	(void)other;
	(void)sieve;
	(void)err;
	onlooker->visit(onlooker->context, subject);
	return 0;
}

int pick_each_subject(const struct pick *pick, const struct judge *judge, struct types *types,
		      void (*visit)(void *context, const struct subject *subject), void *context,
		      struct arena *arena, struct error *err)
{
	struct onlooker onlooker = {{any_access, look_on}, visit, context};
	struct judgement unused;

	return judge_against(judge, types, &pick->command, &onlooker.opponent, &unused, arena, err);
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
