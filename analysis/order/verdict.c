#include "analysis/order/verdict.h"

#include <stdlib.h>

#include "analysis/order/conduct.h"
#include "analysis/order/reads.h"
#include "lib/base/must.h"

#define EFFORT_AT_FIRST 100000000
#define EFFORT_PER_USE 200
#define EFFORT_OF_RECORD 300

/* One of the two uses, with its record. */
struct party {
	struct use *use;
	struct command command;
	const struct access *access;
	enum conduct conduct;
	struct footprint footprint;
};

struct arbiter {
	struct examiner examiner;
	struct types *types;
	struct reads reads;
	struct memory memory;
	struct party parties[2];
	/* For the records of one verdict. */
	struct arena arena;
};

struct arbiter *arbiter_open(struct reader *reader, struct error *err)
{
	struct arbiter *arbiter = must(calloc(1, sizeof *arbiter));

	arbiter->examiner = (struct examiner){reader, EFFORT_AT_FIRST, .err = err};
	arbiter->reads.types = arbiter->types = types_open(reader);
	return arbiter;
}

void arbiter_close(struct arbiter *arbiter)
{
	reads_free(&arbiter->reads);
	types_close(arbiter->types);
	arena_free(&arbiter->arena);
	free(arbiter);
}

void arbiter_credit(struct arbiter *arbiter)
{
	arbiter->examiner.effort_left += EFFORT_PER_USE;
}

static int read_use(struct arbiter *arbiter, const struct use *use, struct command *command)
{
	struct examiner *examiner = &arbiter->examiner;

	if (reader_command(examiner->reader, use->command, command, &arbiter->arena,
			   examiner->err) < 0)
		return -1;
	examiner->effort_left -=
		EFFORT_OF_RECORD * (int64_t)(2 + command->access_count + command->argument_count);
	if (use->position >= command->access_count)
		return fail(examiner->err, "%s changed while it was read",
			    reader_path(examiner->reader));
	return 0;
}

static int take_party(struct arbiter *arbiter, struct party *party, struct use *use)
{
	if (read_use(arbiter, use, &party->command) < 0)
		return -1;
	party->use = use;
	party->access = &party->command.accesses[use->position];
	if (conduct_of(arbiter->types, &party->command, use->position, &party->conduct,
		       arbiter->examiner.err) < 0)
		return -1;
	footprint_begin(&party->footprint, &arbiter->examiner, party->access,
			party->conduct == CONDUCT_CHANGES);
	return 0;
}

/* Finds where the changes of a launch begin and end, once. */
static void outline_changes(struct party *party)
{
	struct use *use = party->use;

	if (party->conduct != CONDUCT_CHANGES || use->changed_end)
		return;
	use->changed_start = footprint_next(&party->footprint, 0, NOWHERE);
	if (use->changed_start != NOWHERE)
		use->changed_end = footprint_last_change(&party->footprint);
}

static uint64_t start_of(const struct use *use)
{
	return use->changed_end ? use->changed_start : use->access.region.offset;
}

static uint64_t end_of(const struct use *use)
{
	return use->changed_end ? use->changed_end : region_end(&use->access.region);
}

static struct verdict clash(enum order_doubt doubt, uint64_t offset)
{
	return (struct verdict){OUTCOME_CLASH, doubt, offset};
}

static bool is_launch(const struct party *party)
{
	return party->command.kind == COMMAND_LAUNCH;
}

static bool same_region(const struct party *a, const struct party *b)
{
	return memcmp(&a->access->region, &b->access->region, sizeof a->access->region) == 0;
}

/* Whether `later` is a transfer that left the bytes as they were when `earlier` had run. */
static bool rewrites(const struct party *earlier, const struct party *later)
{
	return later->conduct == CONDUCT_WRITES && later->command.kind != COMMAND_MAP &&
	       later->command.id > earlier->command.id && content_known(&later->access->after) &&
	       content_equal(&earlier->access->after, &later->access->after) &&
	       (same_region(earlier, later) ||
		(earlier->command.kind == COMMAND_FILL && later->command.kind == COMMAND_FILL));
}

/* Passes on an answer of 1, 0 or -1, and notes the last as a failure. */
static bool holds(struct arbiter *arbiter, int answer)
{
	arbiter->examiner.failed |= answer < 0;
	return answer > 0;
}

/* Both are known to have touched the byte at `offset`. */
static struct verdict judge_contact(struct arbiter *arbiter, const struct party *a,
				    const struct party *b, uint64_t offset)
{
	struct reader *reader = arbiter->examiner.reader;
	struct error *err = arbiter->examiner.err;
	bool atomic = is_launch(a) && is_launch(b) &&
		      holds(arbiter, may_use_atomics(reader, &a->command, err)) &&
		      holds(arbiter, may_use_atomics(reader, &b->command, err));

	return clash(atomic ? DOUBT_ATOMICS : DOUBT_NONE, offset);
}

/* A search for a byte that `writer` wrote and `user` read. */
struct meeting {
	struct arbiter *arbiter;
	struct party *writer;
	const struct party *user;
	/* The last read that was tried, and where the two meet. */
	struct certain_read tried;
	uint64_t offset;
};

static bool meets_read(void *context, struct certain_read read)
{
	struct meeting *meeting = context;
	struct party *writer = meeting->writer;
	const struct party *user = meeting->user;
	const struct argument *argument = &user->command.arguments[read.argument];
	uint64_t base = user->access->region.offset + argument->offset;
	struct examiner *examiner = &meeting->arbiter->examiner;
	struct memory memory = {0};

	if (!argument_is_in(argument, user->use->position) ||
	    base + read.end <= start_of(writer->use) || end_of(writer->use) <= base + read.start ||
	    memcmp(&read, &meeting->tried, sizeof read) == 0)
		return false;
	meeting->tried = read;
	if (!read.size) {
		examiner->failed |= reader_memory(examiner->reader, argument->memory, &memory,
						  examiner->err) < 0;
		read.size = memory.image.pixel_size;
	}
	if (!read.size || !footprint_touches_each(&writer->footprint, base + read.start,
						  base + read.end, read.size))
		return false;
	meeting->offset = footprint_next(&writer->footprint, base + read.start, NOWHERE);
	return true;
}

/* `user` is a launch that left its bytes as they were, and `writer` wrote the one at `offset`. */
static struct verdict judge_use(struct arbiter *arbiter, struct party *writer,
				const struct party *user, uint64_t offset)
{
	const struct command *launch = &user->command;
	struct error *err = arbiter->examiner.err;
	struct meeting meeting = {arbiter, writer, .user = user};

	if (is_launch(writer) && writer->command.id < launch->id &&
	    holds(arbiter, may_be_rewriting(arbiter->types, launch, user->use->position,
					    &writer->command, writer->use->position, err)))
		return clash(DOUBT_SAME_VALUES, offset);
	if (holds(arbiter, reads_search(&arbiter->reads, launch, meets_read, &meeting, err)))
		return clash(DOUBT_NONE, meeting.offset);
	return clash(DOUBT_BYTES_READ, offset);
}

/* Of `launch` it is only known that it changed some byte of the chunk that holds `offset`. */
static struct verdict judge_by_digest(const struct party *launch, struct party *other,
				      uint64_t offset)
{
	struct region chunk = footprint_chunk(&launch->footprint);
	bool is_sure = !is_launch(other) && footprint_touches_each(&other->footprint, chunk.offset,
								   region_end(&chunk), 1);

	return clash(is_sure ? DOUBT_NONE : DOUBT_BYTES_WRITTEN, offset);
}

/* For two that are not known to have a byte in common. */
static struct verdict judge_apart(const struct use *a, const struct use *b)
{
	bool may_have_read =
		(a->changed_end && b->access.writes) || (b->changed_end && a->access.writes);

	return (struct verdict){.outcome = may_have_read ? OUTCOME_APART : OUTCOME_NONE};
}

static struct verdict judge_parties(struct arbiter *arbiter, struct party *a, struct party *b)
{
	if (!conduct_writes(a->conduct) && !conduct_writes(b->conduct))
		return (struct verdict){.outcome = OUTCOME_NONE};
	outline_changes(a);
	outline_changes(b);

	uint64_t offset = footprints_meet(&a->footprint, &b->footprint,
					  MAX(start_of(a->use), start_of(b->use)),
					  MIN(end_of(a->use), end_of(b->use)));
	if (offset == NOWHERE)
		return judge_apart(a->use, b->use);
	if (rewrites(a, b) || rewrites(b, a))
		return clash(DOUBT_SAME_VALUES, offset);
	if (a->conduct == CONDUCT_UNKNOWN || b->conduct == CONDUCT_UNKNOWN)
		return clash(DOUBT_BYTES_WRITTEN, offset);
	if (a->footprint.chunk_is_absent)
		return judge_by_digest(a, b, offset);
	if (b->footprint.chunk_is_absent)
		return judge_by_digest(b, a, offset);
	if (a->conduct == CONDUCT_USES)
		return judge_use(arbiter, b, a, offset);
	if (b->conduct == CONDUCT_USES)
		return judge_use(arbiter, a, b, offset);
	return judge_contact(arbiter, a, b, offset);
}

static bool is_mapping(const struct use *use)
{
	return use->kind == COMMAND_MAP || use->kind == COMMAND_UNMAP;
}

static bool ends_reading(const struct use *use)
{
	return use->kind == COMMAND_UNMAP && !use->access.writes;
}

/* Returns 1 if the parties are ready to be judged, and otherwise 0 or -1. */
static int take_parties(struct arbiter *arbiter, struct use *a, struct use *b)
{
	struct examiner *examiner = &arbiter->examiner;

	arena_free(&arbiter->arena);
	if (examiner->effort_left <= 0)
		return 0;
	examiner->failed = reader_memory(examiner->reader, a->access.memory, &arbiter->memory,
					 examiner->err) < 0 ||
			   take_party(arbiter, &arbiter->parties[0], a) < 0 ||
			   take_party(arbiter, &arbiter->parties[1], b) < 0;
	return examiner->failed ? -1 : 1;
}

static struct verdict concluded(const struct arbiter *arbiter, struct verdict verdict)
{
	if (arbiter->examiner.failed)
		verdict.outcome = OUTCOME_FAILED;
	else if (arbiter->examiner.effort_left <= 0 && verdict.outcome != OUTCOME_CLASH)
		verdict.outcome = OUTCOME_NO_TIME;
	return verdict;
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

struct verdict arbiter_judge(struct arbiter *arbiter, struct use *earlier, struct use *later)
{
	struct verdict verdict = {.outcome = OUTCOME_NONE};

	if (end_of(earlier) <= start_of(later) || end_of(later) <= start_of(earlier))
		return judge_apart(earlier, later);
	if (take_parties(arbiter, earlier, later) > 0 &&
	    !(needs_no_mapping(&arbiter->memory) && (is_mapping(earlier) || is_mapping(later))))
		verdict = judge_parties(arbiter, &arbiter->parties[0], &arbiter->parties[1]);
	if (!verdict.doubt && (ends_reading(earlier) || ends_reading(later)))
		verdict.doubt = DOUBT_READ_MAPPING;
	if (!verdict.doubt && has_svm_flag(&arbiter->memory, CL_MEM_SVM_ATOMICS))
		verdict.doubt = DOUBT_ATOMICS;
	return concluded(arbiter, verdict);
}

struct verdict arbiter_judge_mapped(struct arbiter *arbiter, struct use *map, struct use *launch)
{
	struct verdict verdict = {.outcome = OUTCOME_NONE};

	if (take_parties(arbiter, map, launch) <= 0 || needs_no_mapping(&arbiter->memory))
		return concluded(arbiter, verdict);
	verdict = judge_parties(arbiter, &arbiter->parties[0], &arbiter->parties[1]);
	/* OpenCL forbids any use of a buffer or image that is mapped for writing. */
	if (map->access.writes && arbiter->memory.kind != MEMORY_SVM &&
	    (verdict.outcome != OUTCOME_CLASH || verdict.doubt))
		verdict = clash(DOUBT_NONE,
				MAX(map->access.region.offset, launch->access.region.offset));
	return concluded(arbiter, verdict);
}

int arbiter_describe(struct arbiter *arbiter, const struct use *use, uint64_t offset,
		     struct order_party *party, struct arena *arena)
{
	struct error *err = arbiter->examiner.err;
	struct command command;

	if (read_use(arbiter, use, &command) < 0)
		return -1;
	*party = (struct order_party){
		.command = command.id,
		.kind = command.kind,
		.call = must(arena_strdup(arena, command.call)),
		.queue = command.queue,
		.thread = command.thread,
		.launch = command.launch.number,
		.arg = argument_holding(&command, use->position, offset),
		.after_launch = command.kind == COMMAND_LAUNCH ? -1 : use->after_launch,
		.writes = use->access.writes,
	};
	if (command.kind != COMMAND_LAUNCH)
		return 0;

	const struct kernel *kernel =
		reader_kernel(arbiter->examiner.reader, command.launch.kernel, err);
	const struct signature *signature =
		kernel ? types_signature(arbiter->types, &command, err) : NULL;
	if (!signature)
		return -1;
	party->kernel = must(arena_strdup(arena, kernel->name));
	if (party->arg >= 0 && *signature->parameters[party->arg].name)
		party->arg_name = must(arena_strdup(arena, signature->parameters[party->arg].name));
	return 0;
}
