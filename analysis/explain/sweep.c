#include "analysis/explain/sweep.h"

static int begin(struct sweep *sweep, struct study *study, struct error *err)
{
	struct replay_settings settings = {&study->offered, &study->as_given,
					   study->settings.selection, study->settings.judge,
					   .installed = &study->catalog};

	sweep->replayer = replayer_open(study->reader, &settings, err);
	return sweep->replayer ? 1 : -1;
}

/* Returns 1, or 0 after the last launch, or -1. */
static int step(struct sweep *sweep, struct study *study, const struct roster *roster,
		struct dossier *dossiers, struct error *err)
{
	SCOPED_ARENA(arena);
	struct launch_result result;
	int more = replayer_next(sweep->replayer, &result, &arena, err);
	const struct roster_entry *entry =
		more > 0 ? roster_awaits(roster, &result.command.launch) : NULL;

	if (!entry)
		return more;
	study->done = (uint64_t)result.command.launch.number;
	study_report(study, entry->name, "comparing");
	dossier_take_replayed(study, &dossiers[entry->index], &result);
	return more;
}

void sweep_on(struct sweep *sweep, struct study *study, const struct roster *roster,
	      struct dossier *dossiers)
{
	struct error err;

	study->total = study->survey.last_launch + 1;
	while (!sweep->is_over && study_can_go_on(study)) {
		int more = sweep->replayer ? step(sweep, study, roster, dossiers, &err)
					   : begin(sweep, study, &err);

		if (more < 0)
			lab_fail(study->lab, &err);
		if (more <= 0)
			sweep_close(sweep);
	}
}

void sweep_close(struct sweep *sweep)
{
	replayer_close(sweep->replayer);
	*sweep = (struct sweep){.is_over = true};
}
