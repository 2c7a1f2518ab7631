#include "lib/compare/typed_arg.h"

#include "lib/clc/types/guess.h"
#include "lib/clc/types/number_kinds.h"
#include "lib/clc/types/pixel.h"
#include "lib/util/relocate.h"
#include "lib/util/util.h"

/* The excerpt is enough to guess a type from, and small enough to read for every launch. */
#define EXCERPT_PIECES 4
#define EXCERPT_PIECE_SIZE KIB(2)

struct excerpt {
	uint8_t data[EXCERPT_PIECES * EXCERPT_PIECE_SIZE];
	uint64_t size;
};

/*
 * Reads pieces from all through the argument. The excerpt is empty if there are no bytes to guess
 * from.
 */
static int read_excerpt(struct reader *reader, const struct command *launch,
			const struct typed_arg *typed_arg, struct excerpt *excerpt,
			struct error *err)
{
	const struct access *access = &launch->accesses[typed_arg->access];
	const struct content *content =
		content_known(&access->after) ? &access->after : &access->before;
	uint64_t stride = MAX(typed_arg->size / EXCERPT_PIECES / 8 * 8, EXCERPT_PIECE_SIZE);

	excerpt->size = 0;
	if (!content_known(content) || typed_arg->size % 4)
		return 0;
	for (uint64_t at = 0; at < typed_arg->size && excerpt->size < sizeof excerpt->data;
	     at += stride) {
		uint64_t length = MIN(EXCERPT_PIECE_SIZE, typed_arg->size - at);
		int readable =
			reader_can_read(reader, content, typed_arg->offset + at, length, err);

		if (readable <= 0)
			return readable;
		if (reader_read(reader, content, typed_arg->offset + at,
				excerpt->data + excerpt->size, length, err) < 0)
			return -1;
		excerpt->size += length;
	}
	return 0;
}

/*
 * `integer` is the type that the kernel casts the memory to, or NULL. Kernels also cast to integers
 * merely to move floats or several pixels at once, so the data overrules the cast.
 */
static int guess_from_data(struct reader *reader, const struct command *launch,
			   const struct type *integer, struct typed_arg *typed_arg,
			   struct error *err)
{
	struct excerpt excerpt;

	if (read_excerpt(reader, launch, typed_arg, &excerpt, err) < 0)
		return -1;

	const struct type *float_type = type_guess(excerpt.data, excerpt.size);
	bool is_declared = typed_arg->origin != FROM_NOWHERE;
	if (float_type) {
		typed_arg->type = float_type;
		typed_arg->origin = FROM_DATA;
		typed_arg->doubt = "the type is a guess from the data";
	} else if (integer &&
		   !(is_declared && type_uses_top_byte(integer, excerpt.data, excerpt.size))) {
		typed_arg->type = integer;
		typed_arg->origin = FROM_CAST;
	}
	return 0;
}

/* For memory that is declared as bytes or as void, or whose declaration is unknown. */
static int guess_type(struct reader *reader, const struct command *launch,
		      const struct parameter_type *parameter, struct typed_arg *typed_arg,
		      struct error *err)
{
	const struct type *cast = parameter->cast_to;

	/* The kind of number that is stored outweighs the type that the pointer is cast to. */
	if (is_one_kind(parameter->stored) && (!cast || type_is_leaf(cast)) &&
	    (!cast || kind_of_leaf(cast->kind, cast->size) != parameter->stored))
		cast = type_of_kind(parameter->stored);
	if (cast && cast->size == 1)
		return 0;
	if (!cast || (type_is_leaf(cast) && cast->kind != TYPE_FLOAT))
		return guess_from_data(reader, launch, cast, typed_arg, err);
	typed_arg->type = cast;
	typed_arg->origin = FROM_CAST;
	return 0;
}

/* Whether each value that the kernel stores is of the kind that the type has at that offset. */
static bool stores_fit(const struct parameter_type *parameter, const struct type *type)
{
	const struct type *number = type_uniform(type);

	/* Mixed unions are read as bytes, and neither bytes nor pointers pass a tolerance. */
	if (!number || number->kind == TYPE_BYTE || number->kind == TYPE_POINTER)
		return !parameter->stores_wrong_kind;
	return !(parameter->stored & ~kind_of_leaf(number->kind, number->size));
}

static int choose_type(struct reader *reader, const struct command *launch,
		       const struct parameter_type *parameter, struct typed_arg *typed_arg,
		       struct arena *arena, struct error *err)
{
	const struct type *declared = parameter->type, *cast = parameter->cast_to;

	/* What looks like padding may be data to a kernel that casts, as for vstore3(). */
	if (declared) {
		typed_arg->type =
			parameter->reinterpreted ? type_without_padding(declared, arena) : declared;
		typed_arg->origin = parameter->origin;
	}
	if ((!declared || (declared->size == 1 && !parameter->never_cast)) &&
	    guess_type(reader, launch, parameter, typed_arg, err) < 0)
		return -1;
	if (typed_arg->origin == FROM_CAST && parameter->is_provisional)
		typed_arg->type = type_without_padding(typed_arg->type, arena);

	bool fits = stores_fit(parameter, typed_arg->type);
	typed_arg->takes_integers =
		parameter->may_hold_integers ||
		(!fits && parameter->stored & (KINDS_INTEGER | KIND_DISGUISED)) ||
		(cast && (cast->kind == TYPE_SIGNED || cast->kind == TYPE_UNSIGNED));
	typed_arg->may_be_copied = parameter->may_be_copied;
	typed_arg->may_overrun = parameter->may_overrun;
	if (parameter->doubt)
		typed_arg_set_doubt(typed_arg, parameter->doubt, arena);
	/* Unlike other doubts, this one leaves the padding alone, since all stores are known. */
	if (!fits && !typed_arg->doubt && typed_arg->origin != FROM_NOWHERE)
		typed_arg->doubt = "the kernel stores other kinds of number there";
	return 0;
}

/*
 * A pointer has no length. If the structs hold pointers into their own allocation, other data may
 * follow them there. What looks like the padding of further structs would then be part of that
 * data.
 */
static int check_self_pointers(struct reader *reader, const struct command *launch,
			       uint64_t address, bool loads_foreign_pointer,
			       struct typed_arg *typed_arg, struct arena *arena, struct error *err)
{
	struct relocation range = {address + launch->accesses[typed_arg->access].region.offset +
					   typed_arg->offset,
				   .size = typed_arg->size};
	struct excerpt excerpt;

	if (!address || !typed_arg->type->has_pointers)
		return 0;
	if (read_excerpt(reader, launch, typed_arg, &excerpt, err) < 0)
		return -1;
	if (!holds_pointers(excerpt.data, excerpt.size, &range, 1))
		return 0;
	typed_arg->type = type_without_padding(typed_arg->type, arena);
	if (loads_foreign_pointer)
		typed_arg_set_doubt(
			typed_arg, "its pointers lead to other data in the same allocation", arena);
	return 0;
}

/*
 * Whole structs may also be stored through another argument in the same memory. If that has the
 * same type and is never cast, its `may_overrun` covers the stores through every argument.
 */
static void find_struct_stores(const struct command *launch, const struct signature *signature,
			       struct typed_arg *typed_arg)
{
	const struct type *declared = signature->parameters[typed_arg->argument].type;

	for (size_t i = 0; i < launch->argument_count; i++) {
		const struct parameter_type *parameter = &signature->parameters[i];

		if (!launch->arguments[i].memory ||
		    launch->arguments[i].access != typed_arg->access ||
		    !parameter->may_store_structs)
			continue;
		typed_arg->may_store_structs = true;
		if (parameter->never_cast && declared && declared->has_padding && parameter->type &&
		    type_equal(declared, parameter->type))
			typed_arg->may_overrun = parameter->may_overrun;
	}
}

static int apply_parameter(struct reader *reader, const struct command *launch,
			   const struct signature *signature, uint64_t address,
			   struct typed_arg *typed_arg, struct arena *arena, struct error *err)
{
	const struct parameter_type *parameter = &signature->parameters[typed_arg->argument];

	typed_arg->written = parameter->written;
	typed_arg->is_const = parameter->is_const && !parameter->stored;
	if (parameter->origin != FROM_SOURCE)
		typed_arg->reason = signature->reason;
	if (choose_type(reader, launch, parameter, typed_arg, arena, err) < 0)
		return -1;
	find_struct_stores(launch, signature, typed_arg);
	return check_self_pointers(reader, launch, address, parameter->loads_foreign_pointer,
				   typed_arg, arena, err);
}

/* Checks the compiler's macros, and reconciles the types of the recorded and the replayed build. */
static int apply_verified_parameter(struct types *types, const struct command *launch,
				    uint64_t address, struct typed_arg *typed_arg,
				    struct arena *arena, struct error *err)
{
	struct reader *reader = types_reader(types);
	const struct signature *signatures[2];
	struct typed_arg replayed = *typed_arg;

	if (types_verify(types, launch, (size_t)typed_arg->argument, signatures, err) < 0 ||
	    apply_parameter(reader, launch, signatures[0], address, typed_arg, arena, err) < 0)
		return -1;
	if (!signatures[1])
		return 0;
	if (apply_parameter(reader, launch, signatures[1], address, &replayed, arena, err) < 0)
		return -1;
	typed_arg_reconcile(typed_arg, &replayed, arena);
	return 0;
}

/* Whether the type could let differing bytes pass. */
static bool type_may_hide_difference(const struct compare_options *options,
				     const struct parameter_type *parameter)
{
	return tolerance_is_given(&options->tolerance) ||
	       (parameter->type &&
		(parameter->type->has_padding || parameter->type->has_pointers)) ||
	       (parameter->cast_to && parameter->cast_to->has_padding);
}

/*
 * The launch is read again, since the caller's copy may have other inputs, as it does in a chain.
 */
static int check_recorded_overrun(struct typed_arg *typed_arg, struct reader *reader, uint64_t id,
				  struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	struct command launch;

	if (!typed_arg->may_overrun || !typed_arg->type->has_padding)
		return 0;
	if (reader_command(reader, id, &launch, &scratch, err) < 0)
		return -1;

	struct byte_source after = {launch.accesses[typed_arg->access].after, NULL, reader};
	return typed_arg_check_overrun(typed_arg, reader, &launch, &after, arena, err);
}

int typed_arg_init(const struct compare_options *options, struct types *types,
		   const struct command *launch, size_t index, struct typed_arg *typed_arg,
		   struct arena *arena, struct error *err)
{
	const struct argument *argument = &launch->arguments[index];
	const struct signature *signature = types_signature(types, launch, err);
	const struct kernel *kernel =
		signature ? reader_kernel(types_reader(types), launch->launch.kernel, err) : NULL;
	const struct rule *rule;
	struct memory memory;

	if (!kernel || rule_find(options, RULE_TYPE, types, launch, index, &rule, err) < 0 ||
	    reader_memory(types_reader(types), argument->memory, &memory, err) < 0)
		return -1;

	const struct parameter_type *parameter = &signature->parameters[index];
	*typed_arg = (struct typed_arg){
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
		typed_arg->image = memory.image;
	if (rule && rule->type) {
		typed_arg->type = rule->type;
		typed_arg->origin = FROM_OPTION;
		return 0;
	}
	if (argument->kind == ARG_IMAGE) {
		const struct type *pixel = type_of_pixel(&memory.image, arena);

		typed_arg->type = pixel ? pixel : type_byte();
		typed_arg->origin = pixel ? FROM_IMAGE_FORMAT : FROM_NOWHERE;
		return 0;
	}

	int status = type_may_hide_difference(options, parameter)
			     ? apply_verified_parameter(types, launch, memory.address, typed_arg,
							arena, err)
			     : apply_parameter(types_reader(types), launch, signature,
					       memory.address, typed_arg, arena, err);
	if (status < 0)
		return -1;
	if (rule && typed_arg->origin != FROM_NOWHERE) {
		typed_arg->origin = FROM_OPTION;
		typed_arg->doubt = NULL;
		typed_arg->may_be_copied = false;
		if (typed_arg->may_store_structs)
			typed_arg->may_overrun = false;
	}
	return check_recorded_overrun(typed_arg, types_reader(types), launch->id, arena, err);
}

uint64_t argument_own_size(const struct command *launch, const struct argument *argument)
{
	uint64_t size = argument->size;

	for (size_t i = 0; i < launch->argument_count; i++) {
		const struct argument *next = &launch->arguments[i];

		if (next->memory && next->access == argument->access &&
		    next->offset > argument->offset)
			size = MIN(size, next->offset - argument->offset);
	}
	return size;
}

int typed_arg_check_overrun(struct typed_arg *typed_arg, struct reader *reader,
			    const struct command *launch, const struct byte_source *after,
			    struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	struct byte_source before = {launch->accesses[typed_arg->access].before, NULL, reader};
	/* A store of a 3-vector may leave anything in the fourth lane. */
	const struct type *type = type_with_whole_vectors(typed_arg->type, &scratch);
	/* A store through the next argument in the same allocation is not an overrun. */
	uint64_t size = argument_own_size(launch, &(struct argument){.size = typed_arg->size,
								     .access = typed_arg->access,
								     .offset = typed_arg->offset});
	struct comparison changes;

	if (!typed_arg->may_overrun || !type->has_padding || !content_known(&before.content) ||
	    !(after->data || content_known(&after->content)) ||
	    byte_sources_known_equal(&before, after))
		return 0;

	int readable = byte_source_can_read(&before, typed_arg->offset, size, err);
	if (readable > 0)
		readable = byte_source_can_read(after, typed_arg->offset, size, err);
	if (readable <= 0)
		return readable;
	if (compare_bytes(type, (struct compared_side){&before, typed_arg->offset},
			  (struct compared_side){after, typed_arg->offset}, size,
			  &(struct tolerance){0}, &changes, &scratch, err) < 0)
		return -1;
	if (!changes.differing_padding)
		return 0;
	if (typed_arg->may_store_structs)
		typed_arg->has_doubtful_gaps = true;
	else
		typed_arg->type = type_without_padding(typed_arg->type, arena);
	return 0;
}

int typed_arg_init_unnamed(struct types *types, const struct command *launch, uint64_t access,
			   uint64_t offset, uint64_t size, struct typed_arg *typed_arg,
			   struct error *err)
{
	*typed_arg = (struct typed_arg){
		.argument = -1,
		.name = "",
		.written = "",
		.type = type_byte(),
		.memory = launch->accesses[access].memory,
		.access = access,
		.offset = offset,
		.size = size,
	};
	return guess_from_data(types_reader(types), launch, NULL, typed_arg, err);
}

void typed_arg_set_doubt(struct typed_arg *typed_arg, const char *doubt, struct arena *arena)
{
	if (typed_arg->doubt || typed_arg->origin == FROM_OPTION ||
	    typed_arg->origin == FROM_NOWHERE)
		return;
	typed_arg->doubt = doubt;
	typed_arg->type = type_without_padding(typed_arg->type, arena);
}

void typed_arg_reconcile(struct typed_arg *typed_arg, const struct typed_arg *other,
			 struct arena *arena)
{
	const struct type *number = type_uniform(typed_arg->type);

	/*
	 * If the other side has no source, it counts only where its driver reports another type
	 * name.
	 */
	if (typed_arg->origin == FROM_OPTION || other->origin == FROM_NOWHERE ||
	    (other->reason &&
	     (other->origin != FROM_DRIVER || strcmp(other->written, typed_arg->written) == 0)))
		return;
	if (other->doubt)
		typed_arg_set_doubt(typed_arg, other->doubt, arena);
	if (!type_equal(typed_arg->type, other->type)) {
		typed_arg->type = type_without_padding(typed_arg->type, arena);
		if ((!number || number != type_uniform(other->type)) &&
		    !type_equal(typed_arg->type, type_without_padding(other->type, arena)))
			typed_arg_set_doubt(typed_arg, "the other run has another type there",
					    arena);
	}
	typed_arg->takes_integers |= other->takes_integers;
	typed_arg->may_be_copied |= other->may_be_copied;
	typed_arg->may_overrun |= other->may_overrun;
	typed_arg->may_store_structs |= other->may_store_structs;
	typed_arg->has_doubtful_gaps |= other->has_doubtful_gaps;
}

struct tolerance typed_arg_tolerance(const struct typed_arg *typed_arg,
				     const struct tolerance *given)
{
	struct tolerance tolerance = *given;

	tolerance.is_withheld = typed_arg->doubt;
	tolerance.suspects_integers =
		typed_arg->takes_integers && (typed_arg->doubt || tolerance_is_given(given));
	tolerance.doubts_denormals = typed_arg->may_be_copied && !typed_arg->takes_integers;
	return tolerance;
}

bool typed_arg_pixel(const struct typed_arg *typed_arg, uint64_t index, uint64_t at[3])
{
	const struct image *image = &typed_arg->image;

	if (typed_arg->origin != FROM_IMAGE_FORMAT || !image->row_pitch || !image->height)
		return false;

	uint64_t offset = index * image->pixel_size, row = offset / image->row_pitch;
	at[0] = offset % image->row_pitch / image->pixel_size;
	at[1] = row % image->height;
	at[2] = row / image->height;
	return true;
}
