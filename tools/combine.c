#include "lib/compare/compare_options.h"
#include "replay/sequence/shard/shard_check.h"
#include "tools/replay/presenter.h"
#include "tools/subcommand.h"

struct combination {
	struct shard_file **shards;
	size_t count;
	/* Those of the one replay that the shards add up to. */
	struct replay_request request;
	struct split split;
	struct presenter presenter;
	/* By capture. */
	struct capture_progress {
		uint64_t launches;
		struct replay_info info;
		bool has_ended;
	} * progress;
	struct arena arena;
};

static const char help[] =
	"Usage: cldiverge combine RESULTS... [OPTION...]\n\n"
	"Combines what the shards of a replay saved with --results into the report of one whole\n"
	"replay. It needs neither the captures nor a device.\n\n" REPORT_HELP "\n"
	"The exit status is that of the whole replay, or 2 if a shard is missing, is given twice,\n"
	"or is from other captures, other options or another kind of device.\n\n"
	"Examples:\n"
	"  mpirun -n 8 cldiverge replay run.db --device nvidia --results part.%r\n"
	"  cldiverge combine part.* --junit replay.xml\n";

static const struct option options[] = {REPORT_OPTIONS, {0}};

static int read_shards(struct combination *all, char **paths, size_t count, struct error *err)
{
	if (!count)
		return fail(err, "combine: no results given; see 'cldiverge combine --help'");
	all->shards = must(arena_alloc(&all->arena, count, sizeof(struct shard_file *)));
	while (all->count < count) {
		struct shard_file *shard = must(arena_alloc(&all->arena, 1, sizeof *shard));

		all->shards[all->count] = shard;
		if (shard_file_read(shard, paths[all->count++], err) < 0)
			return -1;
	}
	return shard_check(all->shards, count, err);
}

static void merge_settings(struct combination *all, const struct replay_request *own)
{
	all->request = all->shards[0]->request;
	all->request.sharding.shard = (struct shard){0, 1};
	all->request.as_json = own->as_json;
	all->request.verbose = own->verbose;
	all->request.junit = own->junit;
	for (size_t i = 1; i < all->count; i++)
		for (struct rule *rule = all->request.compare_options.rules,
				 *other = all->shards[i]->request.compare_options.rules;
		     rule && other; rule = rule->next, other = other->next)
			rule->used |= other->used;

	all->split = all->shards[0]->split;
	for (size_t i = 0; i < all->split.count; i++) {
		struct portion *portion = &all->split.portions[i];

		portion->taken = portion->selected;
		portion->is_taken = !portion->selects_nothing;
	}
	all->progress = must(arena_alloc(&all->arena, all->split.count, sizeof *all->progress));
	all->presenter = (struct presenter){&all->request, .split = &all->split};
}

/* A capture ends in the last shard that has a part of it, or, as in one run, at its first error. */
static void forward_event(struct combination *all, struct replay_event *event)
{
	struct capture_progress *progress = &all->progress[event->portion];

	if (progress->has_ended)
		return;
	if (event->kind == EVENT_END) {
		replay_info_merge(&progress->info, &event->info, &all->arena);
		if (!progress->launches ||
		    progress->launches < all->split.portions[event->portion].selected)
			return;
		event->info = progress->info;
	}
	progress->launches += event->kind == EVENT_LAUNCH;
	progress->has_ended = event->kind != EVENT_LAUNCH;
	presenter_add_event(&all->presenter, event);
}

static int present_events(struct combination *all)
{
	struct error err = {"the results of a shard are incomplete"};
	struct replay_event event;
	int more = 0;

	for (size_t i = 0; i < all->count && more == 0; i++)
		do {
			if ((more = shard_file_next(all->shards[i], &event, &err)) > 0)
				forward_event(all, &event);
			arena_free(&event.arena);
		} while (more > 0);
	for (size_t i = 0; i < all->split.count; i++)
		if (all->split.portions[i].is_taken)
			forward_event(all,
				      &(struct replay_event){EVENT_ERROR, i, .error = err.text});
	return presenter_close(&all->presenter);
}

static int run_combine(int argc, char **argv)
{
	struct combination all = {0};
	struct replay_request own = {0};
	struct error err = {""};
	int status;

	for (int option; (option = next_good_option(&combine_subcommand, argc, argv, "v", options,
						    &err)) != -1;)
		parse_report_option(&own, option, optarg);
	if (*err.text || read_shards(&all, argv + optind, (size_t)(argc - optind), &err) < 0) {
		status = junit_refuse(own.junit, "replay", err.text);
	} else {
		merge_settings(&all, &own);
		status = presenter_open(&all.presenter, &err) < 0 ? trouble("%s", err.text)
								  : present_events(&all);
	}
	for (size_t i = 0; i < all.count; i++)
		shard_file_free(all.shards[i]);
	arena_free(&all.arena);
	return status;
}

const struct subcommand combine_subcommand = {
	.name = "combine",
	.summary = "make one report of the shards of a replay",
	.help = help,
	.run = run_combine,
};
