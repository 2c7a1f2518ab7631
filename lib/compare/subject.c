#include "lib/compare/subject.h"

#include "lib/base/must.h"
#include "lib/clc/types/guess.h"
#include "lib/clc/types/kinds.h"
#include "lib/clc/types/pixel.h"
#include "lib/compare/rule.h"
#include "lib/util/relocate.h"

/* Enough to guess from, and little enough to read for every launch. */
#define SAMPLE_PIECES 4
#define SAMPLE_PIECE_SIZE KIB(2)

struct excerpt {
	uint8_t data[SAMPLE_PIECES * SAMPLE_PIECE_SIZE];
	uint64_t size;
};

/* Leaves it empty if there is nothing to guess from. */
static int read_excerpt(struct reader *reader, const struct command *launch,
			const struct subject *subject, struct excerpt *excerpt, struct error *err)
{
	const struct access *access = &launch->accesses[subject->access];
	const struct content *content =
		content_known(&access->after) ? &access->after : &access->before;
	uint64_t stride = MAX(subject->size / SAMPLE_PIECES / 8 * 8, SAMPLE_PIECE_SIZE);

	excerpt->size = 0;
	if (!content_known(content) || subject->size % 4)
		return 0;
	for (uint64_t at = 0; at < subject->size && excerpt->size < sizeof excerpt->data;
	     at += stride) {
		uint64_t length = MIN(SAMPLE_PIECE_SIZE, subject->size - at);
		int readable = reader_can_read(reader, content, subject->offset + at, length, err);

		if (readable <= 0)
			return readable;
		if (reader_read(reader, content, subject->offset + at,
				excerpt->data + excerpt->size, length, err) < 0)
			return -1;
		excerpt->size += length;
	}
	return 0;
}

/*
 * `integer` is what the kernel casts the memory to, or NULL. Kernels also do that merely to move
 * floats or several pixels at once, so the data has the last word.
 */
static int guess_from_data(struct reader *reader, const struct command *launch,
			   const struct type *integer, struct subject *subject, struct error *err)
{
	struct excerpt excerpt;

	if (read_excerpt(reader, launch, subject, &excerpt, err) < 0)
		return -1;

	const struct type *real = type_guess(excerpt.data, excerpt.size);
	bool is_declared = subject->origin != FROM_NOWHERE;
	if (real) {
		subject->type = real;
		subject->origin = FROM_DATA;
		subject->doubt = "the type is a guess from the data";
	} else if (integer &&
		   !(is_declared && type_is_filled(integer, excerpt.data, excerpt.size))) {
		subject->type = integer;
		subject->origin = FROM_CAST;
	}
	return 0;
}

/* For memory that is declared as bytes or as void, or whose declaration is unknown. */
static int guess_type(struct reader *reader, const struct command *launch,
		      const struct parameter_type *parameter, struct subject *subject,
		      struct error *err)
{
	const struct type *cast = parameter->cast_to;

	/* What is stored says more than what is loaded, and than the type that carries its bits. */
	if (is_one_kind(parameter->stored) && (!cast || type_is_leaf(cast)) &&
	    (!cast || kind_of_leaf(cast->kind, cast->size) != parameter->stored))
		cast = type_of_kind(parameter->stored);
	if (cast && cast->size == 1)
		return 0;
	if (!cast || (type_is_leaf(cast) && cast->kind != TYPE_FLOAT))
		return guess_from_data(reader, launch, cast, subject, err);
	subject->type = cast;
	subject->origin = FROM_CAST;
	return 0;
}

/* Whether each value that the kernel stores is of the kind that the type has at its place. */
static bool stores_fit(const struct parameter_type *parameter, const struct type *type)
{
	const struct type *number = type_uniform(type);

	/* Unions of several kinds are bytes, and pointers pass no tolerance either. */
	if (!number || number->kind == TYPE_BYTE || number->kind == TYPE_POINTER)
		return !parameter->misplaces;
	return !(parameter->stored & ~kind_of_leaf(number->kind, number->size));
}

static int choose_type(struct reader *reader, const struct command *launch,
		       const struct parameter_type *parameter, struct subject *subject,
		       struct arena *arena, struct error *err)
{
	const struct type *declared = parameter->type, *cast = parameter->cast_to;

	/* What looks like padding may be data to a kernel that casts, as for vstore3(). */
	if (declared) {
		subject->type =
			parameter->reinterpreted ? type_without_padding(declared, arena) : declared;
		subject->origin = parameter->origin;
	}
	if ((!declared || (declared->size == 1 && !parameter->never_cast)) &&
	    guess_type(reader, launch, parameter, subject, err) < 0)
		return -1;
	if (subject->origin == FROM_CAST && parameter->is_provisional)
		subject->type = type_without_padding(subject->type, arena);

	bool fits = stores_fit(parameter, subject->type);
	subject->takes_integers =
		parameter->may_hold_integers ||
		(!fits && parameter->stored & (KINDS_INTEGER | KIND_DISGUISED)) ||
		(cast && (cast->kind == TYPE_SIGNED || cast->kind == TYPE_UNSIGNED));
	subject->may_be_uncomputed = parameter->may_be_uncomputed;
	subject->may_overrun = parameter->may_overrun;
	if (parameter->doubt)
		subject_doubt(subject, parameter->doubt, arena);
	/* Unlike other doubts, this one leaves the padding alone, since all stores are known. */
	if (!fits && !subject->doubt && subject->origin != FROM_NOWHERE)
		subject->doubt = "the kernel stores other kinds of number there";
	return 0;
}

/*
 * A pointer has no length. If the records point into their own bytes, other data may follow them
 * in the allocation, and what would be the padding of further records is part of that.
 */
static int mind_payload(struct reader *reader, const struct command *launch, uint64_t address,
			bool leads_on, struct subject *subject, struct arena *arena,
			struct error *err)
{
	struct move own = {address + launch->accesses[subject->access].region.offset +
				   subject->offset,
			   .size = subject->size};
	struct excerpt excerpt;

	if (!address || !subject->type->has_pointers)
		return 0;
	if (read_excerpt(reader, launch, subject, &excerpt, err) < 0)
		return -1;
	if (!holds_pointers(excerpt.data, excerpt.size, &own, 1))
		return 0;
	subject->type = type_without_padding(subject->type, arena);
	if (leads_on)
		subject_doubt(subject, "its pointers lead to other data in the same allocation",
			      arena);
	return 0;
}

static int take_parameter(struct reader *reader, const struct command *launch,
			  const struct signature *signature, uint64_t address,
			  struct subject *subject, struct arena *arena, struct error *err)
{
	const struct parameter_type *parameter = &signature->parameters[subject->argument];

	subject->written = parameter->written;
	subject->is_const = parameter->is_const && !parameter->stored;
	if (parameter->origin != FROM_SOURCE)
		subject->problem = signature->problem;
	if (choose_type(reader, launch, parameter, subject, arena, err) < 0)
		return -1;
	return mind_payload(reader, launch, address, parameter->leads_on, subject, arena, err);
}

/* Types the subject by what all that is known of both builds allows. */
static int take_verified(struct types *types, const struct command *launch, uint64_t address,
			 struct subject *subject, struct arena *arena, struct error *err)
{
	struct reader *reader = types_reader(types);
	const struct signature *signatures[2];
	struct subject replayed = *subject;

	if (types_verify(types, launch, (size_t)subject->argument, signatures, err) < 0 ||
	    take_parameter(reader, launch, signatures[0], address, subject, arena, err) < 0)
		return -1;
	if (!signatures[1])
		return 0;
	if (take_parameter(reader, launch, signatures[1], address, &replayed, arena, err) < 0)
		return -1;
	subject_reconcile(subject, &replayed, arena);
	return 0;
}

/* Whether the type could let differing bytes pass. */
static bool may_excuse(const struct judge *judge, const struct parameter_type *parameter)
{
	return tolerance_is_given(&judge->tolerance) ||
	       (parameter->type &&
		(parameter->type->has_padding || parameter->type->has_pointers)) ||
	       (parameter->cast_to && parameter->cast_to->has_padding);
}

/* The launch is read anew, since the caller's may have been given other inputs, as in a chain. */
static int check_recorded_gaps(struct subject *subject, struct reader *reader, uint64_t id,
			       struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	struct command launch;

	if (!subject->may_overrun || !subject->type->has_padding)
		return 0;
	if (reader_command(reader, id, &launch, &scratch, err) < 0)
		return -1;

	struct byte_source after = {launch.accesses[subject->access].after, NULL, reader};
	return subject_check_gaps(subject, reader, &launch, &after, arena, err);
}

int subject_of_argument(const struct judge *judge, struct types *types,
			const struct command *launch, size_t index, struct subject *subject,
			struct arena *arena, struct error *err)
{
	const struct argument *argument = &launch->arguments[index];
	const struct signature *signature = types_signature(types, launch, err);
	const struct kernel *kernel =
		signature ? reader_kernel(types_reader(types), launch->launch.kernel, err) : NULL;
	const struct rule *rule;
	struct memory memory;

	if (!kernel || rule_find(judge, RULE_TYPE, types, launch, index, &rule, err) < 0 ||
	    reader_memory(types_reader(types), argument->memory, &memory, err) < 0)
		return -1;

	const struct parameter_type *parameter = &signature->parameters[index];
	*subject = (struct subject){
		.argument = (int64_t)index,
		.name = parameter->name,
		.written = parameter->written,
		.type = type_byte(),
		.kernel = kernel->name,
		.is_const = parameter->is_const,
		.memory = launch->accesses[argument->access].memory,
		.access = argument->access,
		.offset = argument->offset,
		.size = argument->size,
	};
	if (argument->kind == ARG_IMAGE)
		subject->image = memory.image;
	if (rule && rule->type) {
		subject->type = rule->type;
		subject->origin = FROM_OPTION;
		return 0;
	}
	if (argument->kind == ARG_IMAGE) {
		const struct type *pixel = type_of_pixel(&memory.image, arena);

		subject->type = pixel ? pixel : type_byte();
		subject->origin = pixel ? FROM_IMAGE_FORMAT : FROM_NOWHERE;
		return 0;
	}
	if ((may_excuse(judge, parameter)
		     ? take_verified(types, launch, memory.address, subject, arena, err)
		     : take_parameter(types_reader(types), launch, signature, memory.address,
				      subject, arena, err)) < 0)
		return -1;
	if (rule && subject->origin != FROM_NOWHERE) {
		subject->origin = FROM_OPTION;
		subject->doubt = NULL;
		subject->may_be_uncomputed = false;
	}
	return check_recorded_gaps(subject, types_reader(types), launch->id, arena, err);
}

/* A pointer has no length, and what is stored through the next argument is no overrun. */
static uint64_t size_before_next_argument(const struct subject *subject,
					  const struct command *launch)
{
	uint64_t size = subject->size;

	for (size_t i = 0; i < launch->argument_count; i++) {
		const struct argument *next = &launch->arguments[i];

		if (next->memory && next->access == subject->access &&
		    next->offset > subject->offset)
			size = MIN(size, next->offset - subject->offset);
	}
	return size;
}

int subject_check_gaps(struct subject *subject, struct reader *reader, const struct command *launch,
		       const struct byte_source *after, struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	struct byte_source before = {launch->accesses[subject->access].before, NULL, reader};
	/* A store of a 3-vector may leave anything in the fourth lane. */
	const struct type *type = type_with_whole_vectors(subject->type, &scratch);
	uint64_t size = size_before_next_argument(subject, launch);
	struct comparison changes;

	if (!subject->may_overrun || !type->has_padding || !content_known(&before.content) ||
	    !(after->data || content_known(&after->content)) || sources_known_equal(&before, after))
		return 0;

	int readable = source_can_read(&before, subject->offset, size, err);
	if (readable > 0)
		readable = source_can_read(after, subject->offset, size, err);
	if (readable <= 0)
		return readable;
	if (compare_bytes(type, (struct compared_side){&before, subject->offset},
			  (struct compared_side){after, subject->offset}, size,
			  &(struct tolerance){0}, &changes, &scratch, err) < 0)
		return -1;
	if (changes.differing_padding)
		subject->type = type_without_padding(subject->type, arena);
	return 0;
}

int subject_of_rest(struct types *types, const struct command *launch, uint64_t access,
		    uint64_t offset, uint64_t size, struct subject *subject, struct error *err)
{
	*subject = (struct subject){
		.argument = -1,
		.name = "",
		.written = "",
		.type = type_byte(),
		.memory = launch->accesses[access].memory,
		.access = access,
		.offset = offset,
		.size = size,
	};
	return guess_from_data(types_reader(types), launch, NULL, subject, err);
}

void subject_doubt(struct subject *subject, const char *why, struct arena *arena)
{
	if (subject->doubt || subject->origin == FROM_OPTION || subject->origin == FROM_NOWHERE)
		return;
	subject->doubt = why;
	subject->type = type_without_padding(subject->type, arena);
}

void subject_reconcile(struct subject *subject, const struct subject *other, struct arena *arena)
{
	const struct type *number = type_uniform(subject->type);

	/* Without the source, only another name from the driver speaks against the reference. */
	if (subject->origin == FROM_OPTION || other->origin == FROM_NOWHERE ||
	    (other->problem &&
	     (other->origin != FROM_DRIVER || strcmp(other->written, subject->written) == 0)))
		return;
	if (other->doubt)
		subject_doubt(subject, other->doubt, arena);
	if (!type_equal(subject->type, other->type)) {
		subject->type = type_without_padding(subject->type, arena);
		if ((!number || number != type_uniform(other->type)) &&
		    !type_equal(subject->type, type_without_padding(other->type, arena)))
			subject_doubt(subject, "the other run has another type there", arena);
	}
	subject->takes_integers |= other->takes_integers;
	subject->may_be_uncomputed |= other->may_be_uncomputed;
	subject->may_overrun |= other->may_overrun;
}

struct tolerance subject_tolerance(const struct subject *subject, const struct tolerance *given)
{
	struct tolerance tolerance = *given;

	tolerance.is_withheld = subject->doubt;
	tolerance.suspects_integers =
		subject->takes_integers && (subject->doubt || tolerance_is_given(given));
	tolerance.doubts_denormals = subject->may_be_uncomputed && !subject->takes_integers;
	return tolerance;
}

const char *difference_doubt(const struct difference *difference)
{
	return difference->subject.doubt || !difference->comparison.withheld
		       ? difference->subject.doubt
		       : "all that differs looks like integers";
}

bool subject_pixel(const struct subject *subject, uint64_t index, uint64_t at[3])
{
	const struct image *image = &subject->image;

	if (subject->origin != FROM_IMAGE_FORMAT || !image->row_pitch || !image->height)
		return false;

	uint64_t offset = index * image->pixel_size, row = offset / image->row_pitch;
	at[0] = offset % image->row_pitch / image->pixel_size;
	at[1] = row % image->height;
	at[2] = row / image->height;
	return true;
}
