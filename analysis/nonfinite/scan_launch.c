/*
 * One launch of the scan. Only the arguments that the launch changed are counted. Its inputs are
 * counted too if it has made a NaN or an infinity, which is rare.
 */
#include <inttypes.h>

#include "analysis/nonfinite/blow_up.h"
#include "analysis/nonfinite/markers.h"
#include "analysis/nonfinite/scanner_private.h"
#include "lib/compare/typed_arg.h"
#include "lib/util/util.h"

/* How many sources of one kernel are kept that are not certain. */
#define MAX_UNCERTAIN 3

struct kernel_history {
	uint64_t launches;
	bool has_markers_read, has_certain;
	struct markers markers;
	/* The bit of its latest source, which later launches of the kernel share. */
	uint64_t latest;
	unsigned uncertain_count;
	/* The most values that one of its launches has made. */
	uint64_t most_made;
};

/* Finding a parameter's type is slow, so that is done for its first launch only. */
struct known_parameter {
	const struct type *type;
	bool takes_integers, is_guessed;
};

struct scanned_argument {
	const struct access *access;
	struct census_range range;
	bool is_changed, is_guessed;
	/* After the launch: all its values, and those that are new. */
	struct census values, made;
};

struct launch_scan {
	struct run_scanner *scanner;
	const struct command *launch;
	const struct kernel *kernel;
	const struct signature *signature;
	/* Identifies the kernel's code, since an application may create a kernel for each launch.
	 */
	const char *key;
	struct kernel_history *history;
	struct scanned_argument *arguments;
	bool is_unreadable, is_untyped;
	struct arena *arena;
};

static bool is_changed(const struct access *access)
{
	return content_known(&access->after) && !content_equal(&access->before, &access->after);
}

static const struct known_parameter *know_parameter(struct launch_scan *scan, size_t index)
{
	struct run_scanner *scanner = scan->scanner;
	const struct argument *argument = &scan->launch->arguments[index];
	struct memory memory = {0};
	struct typed_arg typed_arg;

	if (argument->kind == ARG_IMAGE &&
	    reader_memory(scanner->cache.reader, argument->memory, &memory, scanner->err) < 0)
		return NULL;

	const char *key =
		must(arena_printf(scan->arena, "%s %zu %" PRIu64 " %" PRIu64, scan->key, index,
				  memory.image.channel_order, memory.image.channel_type));
	struct known_parameter *known =
		map_get(&scanner->parameters, key, strlen(key), sizeof *known);
	if (known->type)
		return known;
	if (typed_arg_init(scanner->settings->compare_options, scanner->types, scan->launch, index,
			   &typed_arg, &scanner->parameters.arena, scanner->err) < 0)
		return NULL;
	*known = (struct known_parameter){typed_arg.type, typed_arg.takes_integers,
					  typed_arg.origin == FROM_DATA};
	return known;
}

static int type_argument(struct launch_scan *scan, size_t index)
{
	const struct argument *argument = &scan->launch->arguments[index];
	const struct known_parameter *known = know_parameter(scan, index);
	struct scanned_argument *scanned = &scan->arguments[index];

	if (!known)
		return -1;
	scanned->is_guessed = known->is_guessed;
	scan->is_untyped |= scanned->is_changed && known->type->kind == TYPE_BYTE;
	if (type_has_floats(known->type))
		scanned->range = (struct census_range){known->type, argument->offset,
						       argument_own_size(scan->launch, argument), 0,
						       known->takes_integers};
	return 0;
}

static struct launch_argument name_argument(const struct launch_scan *scan, size_t index)
{
	return (struct launch_argument){(uint64_t)scan->launch->launch.number, scan->kernel->name,
					index, scan->signature->parameters[index].name};
}

/*
 * A kernel may step one of several buffers, or a new buffer each time. So a peak goes into a series
 * for its memory, and into one for any memory.
 */
static void add_peak(struct launch_scan *scan, size_t index)
{
	const struct scanned_argument *scanned = &scan->arguments[index];
	const uint64_t memories[] = {scanned->access->memory, 0};
	struct map *all = &scan->scanner->series;

	for (size_t i = 0; i < COUNT_OF(memories); i++) {
		const char *key = must(arena_printf(scan->arena, "%s %zu %" PRIu64, scan->key,
						    index, memories[i]));
		struct peak_series *series = map_get(all, key, strlen(key), sizeof *series);

		series->argument = name_argument(scan, index);
		peak_series_add(series, series->argument.launch, scanned->values.peak,
				!census_count(scanned->made), &all->arena);
	}
}

static int count_output(struct launch_scan *scan, size_t index)
{
	struct scanned_argument *scanned = &scan->arguments[index];
	struct run_scanner *scanner = scan->scanner;

	if (type_argument(scan, index) < 0)
		return -1;
	if (!scanned->range.type)
		return 0;

	int status = content_census(&scanner->cache, &scanned->access->after, &scanned->range,
				    &scanned->values, scanner->err);
	if (status > 0 && census_count(scanned->values))
		status = content_census_of_new(&scanner->cache, scanned->access, &scanned->range,
					       &scanned->made, scanner->err);
	scan->is_unreadable |= status == 0;
	if (status > 0 && !scanned->is_guessed && !scanned->range.takes_integers)
		add_peak(scan, index);
	return status;
}

/* Adds an argument's NaNs and infinities to `given`, and their sources to *sources. */
static int count_input(struct launch_scan *scan, size_t index, struct markers *given,
		       uint64_t *sources)
{
	const struct parameter_type *parameter = &scan->signature->parameters[index];
	const struct scanned_argument *scanned = &scan->arguments[index];
	struct bytes value = scan->launch->arguments[index].value;
	struct run_scanner *scanner = scan->scanner;
	struct census census = {0};

	if (scanned->access && !parameter->never_read) {
		const struct memory_state *state =
			MAP_FIND(&scanner->memories, scanned->access->memory);

		*sources |= state ? state->sources : 0;
		if (type_argument(scan, index) < 0)
			return -1;

		int status = !scanned->range.type
				     ? 1
				     : content_census(&scanner->cache, &scanned->access->before,
						      &scanned->range, &census, scanner->err);
		if (status < 0)
			return -1;
		/* Unknown bytes may hold anything. */
		if (status == 0)
			*given = (struct markers){true, true};
	} else if (!scanned->access && parameter->type && !parameter->is_pointer && value.data) {
		census = census_take(&(struct census_window){parameter->type, 0, value.size,
							     .data = value.data});
	}
	given->has_nan |= census.nans > 0;
	given->has_infinity |= census.infinities > 0;
	return 0;
}

static void add_source(struct launch_scan *scan, size_t index, bool is_certain)
{
	struct run_scanner *scanner = scan->scanner;
	const struct scanned_argument *scanned = &scan->arguments[index];
	size_t count = scan->launch->argument_count;
	struct non_finite_source source = {
		name_argument(scan, index),
		scanned->made,
		scanned->made.first / scanned->range.type->size,
		is_certain,
		.writers = must(arena_alloc(scanner->arena, count, sizeof *source.writers)),
		.writer_count = count,
	};

	struct source_uses *uses = &scanner->uses[scanner->scan->source_count];
	*APPEND(&scanner->kernels.arena, uses->launch_counts, uses->count) =
		&scan->history->launches;
	for (size_t i = 0; i < count; i++) {
		const struct access *access = scan->arguments[i].access;

		if (!access)
			continue;

		const struct memory_state *state =
			MAP_GET(&scanner->memories, access->memory, struct memory_state);
		source.writers[i] = state->writer;
		*APPEND(&scanner->kernels.arena, uses->launch_counts, uses->count) =
			&state->launches;
	}
	*APPEND(scanner->arena, scanner->scan->sources, scanner->scan->source_count) = source;
}

static struct kernel_history *history_of(struct launch_scan *scan)
{
	struct run_scanner *scanner = scan->scanner;
	struct kernel_history *history = scan->history;
	uint64_t id = scan->signature->build ? scan->signature->build : scan->kernel->build;

	if (history->has_markers_read)
		return history;

	const struct build *build = reader_build(scanner->cache.reader, id, scanner->err);
	if (!build)
		return NULL;
	history->markers = markers_of_kernel(build, scan->kernel->name);
	history->has_markers_read = true;
	return history;
}

/* A kernel's first certain source stands for its later ones. */
static bool deserves_source(const struct launch_scan *scan, const struct kernel_history *history,
			    bool is_certain, uint64_t made)
{
	if (scan->scanner->scan->source_count == MAX_SOURCES)
		return false;
	if (is_certain)
		return !history->has_certain;
	/* Half of the room is kept for certain sources. */
	return made > history->most_made && history->uncertain_count < MAX_UNCERTAIN &&
	       scan->scanner->scan->source_count < MAX_SOURCES / 2;
}

/* Sets *sources to those that the launch's new values may stem from, its own included. */
static int find_sources(struct launch_scan *scan, size_t first, uint64_t *sources)
{
	struct kernel_history *history = history_of(scan);
	struct census total = {0};
	bool is_certain = false;

	if (!history)
		return -1;

	struct markers given = history->markers;
	for (size_t i = 0; i < scan->launch->argument_count; i++)
		if (count_input(scan, i, &given, sources) < 0)
			return -1;
	for (size_t i = first; i < scan->launch->argument_count; i++) {
		struct census made = scan->arguments[i].made;

		census_add(&total, made);
		if (!is_certain && !scan->arguments[i].is_guessed && !scan->launch->doubt &&
		    made.in_fourth_lanes < census_count(made) &&
		    ((made.nans && !given.has_nan) || (made.infinities && !given.has_infinity))) {
			is_certain = true;
			first = i;
		}
	}
	/* The kernel may have absorbed what it was given, and stored markers of its own. */
	if ((!total.nans || history->markers.has_nan) &&
	    (!total.infinities || history->markers.has_infinity) && scan->signature->build)
		*sources = 0;
	if (deserves_source(scan, history, is_certain, census_count(total))) {
		history->latest = UINT64_C(1) << scan->scanner->scan->source_count;
		history->has_certain |= is_certain;
		if (!is_certain)
			history->uncertain_count++;
		add_source(scan, first, is_certain);
	}
	history->most_made = MAX(history->most_made, census_count(total));
	*sources |= history->latest;
	return 0;
}

static int update_memory(struct launch_scan *scan, const struct scanned_argument *scanned,
			 uint64_t sources)
{
	struct run_scanner *scanner = scan->scanner;
	const struct access *access = scanned->access;
	struct memory_state *state =
		MAP_GET(&scanner->memories, access->memory, struct memory_state);
	struct memory memory;

	state->memory = access->memory;
	state->writer = (struct last_writer){scan->launch->id, scan->kernel->name,
					     (uint64_t)scan->launch->launch.number};
	if (census_count(scanned->made)) {
		state->sources |= sources;
		state->range = scanned->range;
		state->range.offset += access->region.offset;
	}
	if (!state->sources || census_count(scanned->values) || scan->is_unreadable)
		return 0;
	if (reader_memory(scanner->cache.reader, access->memory, &memory, scanner->err) < 0)
		return -1;
	if (scanned->range.size >= memory.size)
		state->sources = 0;
	return 0;
}

static int scan_arguments(struct launch_scan *scan)
{
	size_t count = scan->launch->argument_count, first = count;
	uint64_t sources = 0;

	for (size_t i = 0; i < count; i++) {
		const struct argument *argument = &scan->launch->arguments[i];
		struct scanned_argument *scanned = &scan->arguments[i];

		if (!argument->memory)
			continue;
		scanned->access = &scan->launch->accesses[argument->access];
		scanned->is_changed = is_changed(scanned->access);
		if (scanned->is_changed && count_output(scan, i) < 0)
			return -1;
		if (census_count(scanned->made))
			first = MIN(first, i);
	}
	if (first < count && find_sources(scan, first, &sources) < 0)
		return -1;
	for (size_t i = 0; i < count; i++)
		if (scan->arguments[i].is_changed &&
		    update_memory(scan, &scan->arguments[i], sources) < 0)
			return -1;
	if (scan->is_unreadable)
		scan->scanner->scan->unreadable++;
	if (scan->is_untyped)
		scan->scanner->scan->untyped++;
	return 1;
}

int scan_launch(struct run_scanner *scanner, const struct command *launch)
{
	SCOPED_ARENA(arena);
	struct launch_scan scan = {scanner, launch, .arena = &arena};
	bool changes_memory = false;

	for (size_t i = 0; i < launch->access_count; i++) {
		MAP_GET(&scanner->memories, launch->accesses[i].memory, struct memory_state)
			->launches++;
		changes_memory |= is_changed(&launch->accesses[i]);
	}
	if (!changes_memory)
		return 1;
	scan.kernel = reader_kernel(scanner->cache.reader, launch->launch.kernel, scanner->err);
	if (!scan.kernel)
		return -1;
	if (MAP_MARK(&scanner->builds, scan.kernel->build) &&
	    ++scanner->build_count > scanner->settings->builds)
		return 0;
	scan.signature = types_signature(scanner->types, launch, scanner->err);
	if (!scan.signature)
		return -1;
	scan.key =
		must(arena_printf(&arena, "%" PRIu64 " %s", scan.kernel->build, scan.kernel->name));
	scan.history = map_get(&scanner->kernels, scan.key, strlen(scan.key), sizeof *scan.history);
	scan.history->launches++;
	scan.arguments = must(arena_alloc(&arena, launch->argument_count, sizeof *scan.arguments));
	return scan_arguments(&scan);
}
