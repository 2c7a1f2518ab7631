/* Goes through the commands, and follows the sources through transfers to the host. */
#include "analysis/nonfinite/blow_up.h"
#include "analysis/nonfinite/scanner_private.h"
#include "lib/driver/driver.h"
#include "lib/util/util.h"

/* How many launches must follow one that is taken for a probe. */
#define LEAST_AFTER_PROBE 10

static void mark_reached(struct run_scanner *scanner, uint64_t sources, uint64_t read)
{
	for (size_t i = 0; i < scanner->scan->source_count; i++) {
		struct non_finite_source *source = &scanner->scan->sources[i];

		if (sources >> i & 1 && !source->reaches_host) {
			source->reaches_host = true;
			source->read = read;
		}
	}
}

/* The host may read a part of the memory that has only finite values. */
static int scan_read(struct run_scanner *scanner, const struct command *command,
		     const struct access *access)
{
	const struct memory_state *state = MAP_FIND(&scanner->memories, access->memory);
	struct census census;

	if (!state || !state->sources)
		return 0;

	struct census_range range = state->range;
	uint64_t element = range.type->size;
	range.phase =
		(access->region.offset % element + element - range.offset % element) % element;
	range.offset = 0;
	range.size = access->after.size;

	int status = content_census(&scanner->cache, &access->after, &range, &census, scanner->err);
	if (status == 0 || (status > 0 && census_count(census)))
		mark_reached(scanner, state->sources, command->id);
	return MIN(status, 0);
}

/* `from` is what a copy reads, and otherwise stands for the host's data. */
static int scan_write(struct run_scanner *scanner, const struct access *access,
		      const struct memory_state *from)
{
	struct memory_state *state =
		MAP_GET(&scanner->memories, access->memory, struct memory_state);
	struct memory memory;

	if (state->sources) {
		if (reader_memory(scanner->cache.reader, access->memory, &memory, scanner->err) < 0)
			return -1;
		if (region_bytes(&access->region) >= memory.size)
			state->sources = 0;
	}
	state->memory = access->memory;
	state->writer = from->writer;
	state->sources |= from->sources;
	if (from->sources)
		state->range = from->range;
	return 0;
}

static int scan_transfer(struct run_scanner *scanner, const struct command *command)
{
	struct memory_state from = {.writer.command = command->id};
	bool is_read = command->kind == COMMAND_READ || command->kind == COMMAND_MAP;

	for (size_t i = 0; command->kind == COMMAND_COPY && i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];

		if (access->mode == ACCESS_READ)
			from = *MAP_GET(&scanner->memories, access->memory, struct memory_state);
	}
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		int status = 0;

		if (is_read && access->mode != ACCESS_WRITE)
			status = scan_read(scanner, command, access);
		else if (!is_read && access->mode != ACCESS_READ)
			status = scan_write(scanner, access, &from);
		if (status < 0)
			return -1;
	}
	return 0;
}

/* Whether the host can read the memory through a pointer, which leaves no command. */
static bool is_shared_with_host(const struct memory *memory)
{
	if (memory->kind == MEMORY_SVM)
		return memory->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
	if (memory->kind == MEMORY_USM)
		return memory->flags != CL_MEM_TYPE_DEVICE_INTEL;
	return memory->flags & CL_MEM_USE_HOST_PTR;
}

/* What is still in memory counts as read, unless the capture shows that the host never read it. */
static int mark_unseen_reads(struct run_scanner *scanner)
{
	const struct run *run = reader_run(scanner->cache.reader);
	bool lacks_reads = !run_has_transfers(run) || run_incomplete_reason(run) ||
			   scanner->scan->stopped_at >= 0;

	for (const struct memory_state *state = map_first(&scanner->memories); state;
	     state = map_next(state)) {
		struct memory memory;

		if (!state->sources)
			continue;
		if (reader_memory(scanner->cache.reader, state->memory, &memory, scanner->err) < 0)
			return -1;
		if (lacks_reads || is_shared_with_host(&memory))
			mark_reached(scanner, state->sources, 0);
	}
	return 0;
}

static int scan_within_limits(struct run_scanner *scanner, const struct command *launch,
			      uint64_t earlier_launches)
{
	const struct scan_settings *settings = scanner->settings;
	int status = 0;

	if (earlier_launches < settings->launches && scanner->cache.bytes_read < settings->bytes &&
	    (!settings->prepare || settings->prepare(settings->context, launch)))
		status = scan_launch(scanner, launch);
	if (status == 0)
		scanner->scan->stopped_at = launch->launch.number;
	return status;
}

static int scan_commands(struct run_scanner *scanner)
{
	struct reader *reader = scanner->cache.reader;
	uint64_t id = 0, launches = 0;
	int status = 0;

	while (scanner->scan->stopped_at < 0 &&
	       (status = reader_next_id(reader, RECORD_COMMAND, &id, scanner->err)) > 0) {
		SCOPED_ARENA(arena);
		struct command command;

		if (reader_command(reader, id, &command, &arena, scanner->err) < 0)
			return -1;
		if (command.state != STATE_DONE)
			continue;
		if (command.kind == COMMAND_LAUNCH)
			status = scan_within_limits(scanner, &command, launches++);
		else
			status = scan_transfer(scanner, &command);
		if (status < 0)
			return -1;
	}
	return status < 0 ? -1 : mark_unseen_reads(scanner);
}

/*
 * An application may begin by asking what the device makes of extreme operands, as OpenMM does with
 * native_exp(). Such a probe overflows on purpose. It shares neither its kernel nor its memory with
 * any other launch, and the real work follows.
 */
static bool is_probe(const struct run_scanner *scanner, size_t index)
{
	const struct non_finite_source *source = &scanner->scan->sources[index];
	const struct source_uses *uses = &scanner->uses[index];
	uint64_t launch = source->argument.launch;
	uint64_t total = reader_run(scanner->cache.reader)->launch_count;

	for (size_t i = 0; i < uses->count; i++)
		if (*uses->launch_counts[i] > 1)
			return false;
	return !source->made.nans && total > launch + LEAST_AFTER_PROBE;
}

static void find_blow_up(struct run_scanner *scanner)
{
	for (const struct peak_series *series = map_first(&scanner->series); series;
	     series = map_next(series)) {
		const struct blow_up *earliest = scanner->scan->blow_up;
		struct blow_up found;

		if (peak_series_blows_up(series, &found) &&
		    (!earliest || found.argument.launch < earliest->argument.launch))
			scanner->scan->blow_up =
				must(arena_copy(scanner->arena, &found, sizeof found));
	}
}

int non_finite_scan_run(struct non_finite_scan *scan, struct types *types,
			const struct scan_settings *settings, struct arena *arena,
			struct error *err)
{
	struct run_scanner scanner = {
		scan, types, settings, {.reader = types_reader(types)}, .arena = arena, .err = err};
	struct map *maps[] = {&scanner.cache.known, &scanner.memories,	 &scanner.builds,
			      &scanner.kernels,	    &scanner.parameters, &scanner.series};

	*scan = (struct non_finite_scan){.stopped_at = -1};

	int status = scan_commands(&scanner);
	for (size_t i = 0; i < scan->source_count; i++)
		scan->sources[i].reaches_host &= !is_probe(&scanner, i);
	find_blow_up(&scanner);
	for (size_t i = 0; i < COUNT_OF(maps); i++)
		map_free(maps[i]);
	return status;
}

const struct non_finite_source *non_finite_scan_first(const struct non_finite_scan *scan)
{
	for (size_t i = 0; i < scan->source_count; i++)
		if (scan->sources[i].is_certain && scan->sources[i].reaches_host)
			return &scan->sources[i];
	return NULL;
}
