#include "analysis/order/conflict.h"

#include <assert.h>
#include <stdlib.h>

#include "analysis/order/access_kind.h"
#include "analysis/order/read_analysis.h"
#include "lib/util/util.h"

/* The budget, and the cost of reading one row, in the steps of struct metered_reader. */
#define INITIAL_EFFORT 100000000
#define EFFORT_PER_COMMAND 200
#define EFFORT_OF_RECORD 300

/* One of the two accesses, with its command's full record. */
struct participant {
	struct stamped_access *stamped;
	struct command command;
	const struct access *access;
	enum access_kind access_kind;
	struct footprint footprint;
};

struct conflict_checker {
	struct metered_reader metered;
	struct types *types;
	struct read_analysis reads;
	struct memory memory;
	struct participant participants[2];
	/* Holds the records of the current pair. */
	struct arena arena;
};

struct conflict_checker *conflict_checker_open(struct reader *reader, struct error *err)
{
	struct conflict_checker *checker = must(calloc(1, sizeof *checker));

	checker->metered = (struct metered_reader){reader, INITIAL_EFFORT, .err = err};
	checker->reads.types = checker->types = types_open(reader, NULL);
	return checker;
}

void conflict_checker_close(struct conflict_checker *checker)
{
	read_analysis_free(&checker->reads);
	types_close(checker->types);
	arena_free(&checker->arena);
	free(checker);
}

void conflict_checker_add_budget(struct conflict_checker *checker)
{
	checker->metered.effort_left += EFFORT_PER_COMMAND;
}

static int read_command(struct conflict_checker *checker, const struct stamped_access *stamped,
			struct command *command)
{
	struct metered_reader *metered = &checker->metered;

	if (reader_command(metered->reader, stamped->command, command, &checker->arena,
			   metered->err) < 0)
		return -1;
	metered->effort_left -=
		EFFORT_OF_RECORD * (int64_t)(2 + command->access_count + command->argument_count);
	if (stamped->position >= command->access_count)
		return fail(metered->err, "%s changed while it was read",
			    reader_path(metered->reader));
	return 0;
}

static int load_participant(struct conflict_checker *checker, struct participant *participant,
			    struct stamped_access *stamped)
{
	if (read_command(checker, stamped, &participant->command) < 0)
		return -1;
	participant->stamped = stamped;
	participant->access = &participant->command.accesses[stamped->position];
	if (access_kind_of(checker->types, &participant->command, stamped->position,
			   &participant->access_kind, checker->metered.err) < 0)
		return -1;
	footprint_begin(&participant->footprint, &checker->metered, participant->access,
			participant->access_kind == ACCESS_KIND_CHANGED);
	return 0;
}

/* Finds where the changes of a launch begin and end, once. */
static void find_changed_range(struct participant *participant)
{
	struct stamped_access *stamped = participant->stamped;

	if (participant->access_kind != ACCESS_KIND_CHANGED || stamped->changed_end)
		return;
	stamped->changed_start = footprint_next(&participant->footprint, 0, NO_OFFSET);
	if (stamped->changed_start != NO_OFFSET)
		stamped->changed_end = footprint_end_of_changes(&participant->footprint);
}

static uint64_t start_of(const struct stamped_access *stamped)
{
	return stamped->changed_end ? stamped->changed_start : stamped->access.region.offset;
}

static uint64_t end_of(const struct stamped_access *stamped)
{
	return stamped->changed_end ? stamped->changed_end : region_end(&stamped->access.region);
}

static struct conflict conflict_at(enum order_doubt doubt, uint64_t offset)
{
	return (struct conflict){CONFLICT_FOUND, doubt, offset};
}

static bool is_launch(const struct participant *participant)
{
	return participant->command.kind == COMMAND_LAUNCH;
}

static bool same_region(const struct participant *a, const struct participant *b)
{
	return memcmp(&a->access->region, &b->access->region, sizeof a->access->region) == 0;
}

/* Whether `later` is a transfer that left the bytes as `earlier` had left them. */
static bool rewrites(const struct participant *earlier, const struct participant *later)
{
	return later->access_kind == ACCESS_KIND_WRITE && later->command.kind != COMMAND_MAP &&
	       later->command.id > earlier->command.id && content_known(&later->access->after) &&
	       content_equal(&earlier->access->after, &later->access->after) &&
	       (same_region(earlier, later) ||
		(earlier->command.kind == COMMAND_FILL && later->command.kind == COMMAND_FILL));
}

/* Turns an answer of 1, 0 or -1 into a bool, and notes -1 as a failure. */
static bool is_true(struct conflict_checker *checker, int answer)
{
	checker->metered.failed |= answer < 0;
	return answer > 0;
}

/* Both participants are known to have touched the byte at `offset`. */
static struct conflict check_common_byte(struct conflict_checker *checker,
					 const struct participant *a, const struct participant *b,
					 uint64_t offset)
{
	struct reader *reader = checker->metered.reader;
	struct error *err = checker->metered.err;
	bool atomic = is_launch(a) && is_launch(b) &&
		      is_true(checker, launch_may_use_atomics(reader, &a->command, err)) &&
		      is_true(checker, launch_may_use_atomics(reader, &b->command, err));

	return conflict_at(atomic ? DOUBT_ATOMICS : DOUBT_NONE, offset);
}

/* A search for a byte that `writer` wrote and `user` read. */
struct read_overlap {
	struct conflict_checker *checker;
	struct participant *writer;
	const struct participant *user;
	/* The last read that was tried, and the byte that was found. */
	struct certain_read tried;
	uint64_t offset;
};

static bool overlaps_read(void *context, struct certain_read read)
{
	struct read_overlap *overlap = context;
	struct participant *writer = overlap->writer;
	const struct participant *user = overlap->user;
	const struct argument *argument = &user->command.arguments[read.argument];
	uint64_t base = user->access->region.offset + argument->offset;
	struct metered_reader *metered = &overlap->checker->metered;
	struct memory memory = {0};

	if (!argument_is_in_access(argument, user->stamped->position) ||
	    base + read.end <= start_of(writer->stamped) ||
	    end_of(writer->stamped) <= base + read.start ||
	    memcmp(&read, &overlap->tried, sizeof read) == 0)
		return false;
	overlap->tried = read;
	if (!read.size) {
		metered->failed |=
			reader_memory(metered->reader, argument->memory, &memory, metered->err) < 0;
		read.size = memory.image.pixel_size;
	}
	if (!read.size || !footprint_touches_each(&writer->footprint, base + read.start,
						  base + read.end, read.size))
		return false;
	overlap->offset = footprint_next(&writer->footprint, base + read.start, NO_OFFSET);
	return true;
}

/* `user` is a launch that changed none of its bytes, and `writer` wrote the byte at `offset`. */
static struct conflict check_unchanged_launch(struct conflict_checker *checker,
					      struct participant *writer,
					      const struct participant *user, uint64_t offset)
{
	const struct command *launch = &user->command;
	struct error *err = checker->metered.err;
	struct read_overlap overlap = {checker, writer, .user = user};

	if (is_launch(writer) && writer->command.id < launch->id &&
	    is_true(checker, launch_may_rewrite(checker->types, launch, user->stamped->position,
						&writer->command, writer->stamped->position, err)))
		return conflict_at(DOUBT_SAME_VALUES, offset);
	if (is_true(checker,
		    read_analysis_search(&checker->reads, launch, overlaps_read, &overlap, err)))
		return conflict_at(DOUBT_NONE, overlap.offset);
	return conflict_at(DOUBT_BYTES_READ, offset);
}

/* All that is known of `launch` is that it changed some byte of the chunk that holds `offset`. */
static struct conflict check_by_digest(const struct participant *launch, struct participant *other,
				       uint64_t offset)
{
	struct region chunk = footprint_chunk(&launch->footprint);
	bool is_sure = !is_launch(other) && footprint_touches_each(&other->footprint, chunk.offset,
								   region_end(&chunk), 1);

	return conflict_at(is_sure ? DOUBT_NONE : DOUBT_BYTES_WRITTEN, offset);
}

/* For two accesses that are not known to have a byte in common. */
static struct conflict check_disjoint(const struct stamped_access *a,
				      const struct stamped_access *b)
{
	bool may_have_read =
		(a->changed_end && b->access.writes) || (b->changed_end && a->access.writes);

	return (struct conflict){.kind = may_have_read ? CONFLICT_DISJOINT : CONFLICT_NONE};
}

static struct conflict check_participants(struct conflict_checker *checker, struct participant *a,
					  struct participant *b)
{
	if (!access_kind_writes(a->access_kind) && !access_kind_writes(b->access_kind))
		return (struct conflict){.kind = CONFLICT_NONE};
	find_changed_range(a);
	find_changed_range(b);

	uint64_t offset = footprints_first_common(&a->footprint, &b->footprint,
						  MAX(start_of(a->stamped), start_of(b->stamped)),
						  MIN(end_of(a->stamped), end_of(b->stamped)));
	if (offset == NO_OFFSET)
		return check_disjoint(a->stamped, b->stamped);
	if (rewrites(a, b) || rewrites(b, a))
		return conflict_at(DOUBT_SAME_VALUES, offset);
	if (a->access_kind == ACCESS_KIND_UNKNOWN || b->access_kind == ACCESS_KIND_UNKNOWN)
		return conflict_at(DOUBT_BYTES_WRITTEN, offset);
	if (a->footprint.chunk_is_absent)
		return check_by_digest(a, b, offset);
	if (b->footprint.chunk_is_absent)
		return check_by_digest(b, a, offset);
	if (a->access_kind == ACCESS_KIND_UNCHANGED)
		return check_unchanged_launch(checker, b, a, offset);
	if (b->access_kind == ACCESS_KIND_UNCHANGED)
		return check_unchanged_launch(checker, a, b, offset);
	return check_common_byte(checker, a, b, offset);
}

static bool is_mapping(const struct stamped_access *stamped)
{
	return stamped->kind == COMMAND_MAP || stamped->kind == COMMAND_UNMAP;
}

static bool ends_read_mapping(const struct stamped_access *stamped)
{
	return stamped->kind == COMMAND_UNMAP && !stamped->access.writes;
}

/* Returns 1 if the participants are loaded; 0 if the budget is used up; or -1. */
static int load_participants(struct conflict_checker *checker, struct stamped_access *a,
			     struct stamped_access *b)
{
	struct metered_reader *metered = &checker->metered;

	arena_free(&checker->arena);
	if (metered->effort_left <= 0)
		return 0;
	metered->failed = reader_memory(metered->reader, a->access.memory, &checker->memory,
					metered->err) < 0 ||
			  load_participant(checker, &checker->participants[0], a) < 0 ||
			  load_participant(checker, &checker->participants[1], b) < 0;
	return metered->failed ? -1 : 1;
}

/* A search that ended early has not shown that there is no conflict. */
static struct conflict with_reader_status(const struct conflict_checker *checker,
					  struct conflict conflict)
{
	if (checker->metered.failed)
		conflict.kind = CONFLICT_FAILED;
	else if (checker->metered.effort_left <= 0 && conflict.kind != CONFLICT_FOUND)
		conflict.kind = CONFLICT_OVER_BUDGET;
	return conflict;
}

static bool has_svm_flag(const struct memory *memory, uint64_t flag)
{
	return memory->kind == MEMORY_SVM && memory->flags & flag;
}

/* The host may use such memory at any time, and mapping it does nothing. */
static bool needs_no_mapping(const struct memory *memory)
{
	return memory->kind == MEMORY_USM || has_svm_flag(memory, CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

struct conflict conflict_check(struct conflict_checker *checker, struct stamped_access *earlier,
			       struct stamped_access *later)
{
	struct conflict conflict = {.kind = CONFLICT_NONE};

	assert(earlier->access.memory == later->access.memory);
	if (end_of(earlier) <= start_of(later) || end_of(later) <= start_of(earlier))
		return check_disjoint(earlier, later);
	if (load_participants(checker, earlier, later) > 0 &&
	    !(needs_no_mapping(&checker->memory) && (is_mapping(earlier) || is_mapping(later))))
		conflict = check_participants(checker, &checker->participants[0],
					      &checker->participants[1]);
	if (!conflict.doubt && (ends_read_mapping(earlier) || ends_read_mapping(later)))
		conflict.doubt = DOUBT_READ_MAPPING;
	if (!conflict.doubt && has_svm_flag(&checker->memory, CL_MEM_SVM_ATOMICS))
		conflict.doubt = DOUBT_ATOMICS;
	return with_reader_status(checker, conflict);
}

struct conflict conflict_check_mapped(struct conflict_checker *checker, struct stamped_access *map,
				      struct stamped_access *launch)
{
	struct conflict conflict = {.kind = CONFLICT_NONE};

	assert(map->kind == COMMAND_MAP && launch->kind == COMMAND_LAUNCH);
	if (load_participants(checker, map, launch) <= 0 || needs_no_mapping(&checker->memory))
		return with_reader_status(checker, conflict);
	conflict =
		check_participants(checker, &checker->participants[0], &checker->participants[1]);
	/* OpenCL forbids any use of a buffer or image that is mapped for writing. */
	if (map->access.writes && checker->memory.kind != MEMORY_SVM &&
	    (conflict.kind != CONFLICT_FOUND || conflict.doubt))
		conflict = conflict_at(
			DOUBT_NONE, MAX(map->access.region.offset, launch->access.region.offset));
	return with_reader_status(checker, conflict);
}

int conflict_describe(struct conflict_checker *checker, const struct stamped_access *stamped,
		      uint64_t offset, struct order_participant *participant, struct arena *arena)
{
	struct error *err = checker->metered.err;
	struct command command;

	if (read_command(checker, stamped, &command) < 0)
		return -1;
	*participant = (struct order_participant){
		.command = command.id,
		.kind = command.kind,
		.call = must(arena_strdup(arena, command.call)),
		.queue = command.queue,
		.thread = command.thread,
		.place = host_place_read(checker->metered.reader, command.site, arena),
		.launch = command.launch.number,
		.arg = argument_holding(&command, stamped->position, offset),
		.after_launch = command.kind == COMMAND_LAUNCH ? -1 : stamped->after_launch,
		.writes = stamped->access.writes,
	};
	if (command.kind != COMMAND_LAUNCH)
		return 0;

	const struct kernel *kernel =
		reader_kernel(checker->metered.reader, command.launch.kernel, err);
	const struct signature *signature =
		kernel ? types_signature(checker->types, &command, err) : NULL;
	if (!signature)
		return -1;
	participant->kernel = must(arena_strdup(arena, kernel->name));
	if (participant->arg >= 0 && *signature->parameters[participant->arg].name)
		participant->arg_name =
			must(arena_strdup(arena, signature->parameters[participant->arg].name));
	return 0;
}
