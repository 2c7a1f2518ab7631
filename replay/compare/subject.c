#include "replay/compare/subject.h"

#include "base/must.h"
#include "replay/compare/rule.h"
#include "replay/types/guess.h"
#include "replay/types/pixel.h"

/* Enough to guess from, and little enough to read for every launch. */
#define SAMPLE_PIECES 4
#define SAMPLE_PIECE_SIZE KIB(2)

static int guess_from_data(struct reader *reader, const struct command *launch,
			   struct subject *subject, struct error *err)
{
	const struct access *access = &launch->accesses[subject->access];
	const struct content *content =
		content_known(&access->after) ? &access->after : &access->before;
	uint8_t sample[SAMPLE_PIECES * SAMPLE_PIECE_SIZE];
	uint64_t stride = MAX(subject->size / SAMPLE_PIECES / 8 * 8, SAMPLE_PIECE_SIZE), size = 0;

	if (!content_known(content) || subject->size % 4)
		return 0;
	for (uint64_t at = 0; at < subject->size && size < sizeof sample; at += stride) {
		uint64_t length = MIN(SAMPLE_PIECE_SIZE, subject->size - at);

		if (reader_read(reader, content, subject->offset + at, sample + size, length, err) <
		    0)
			return -1;
		size += length;
	}

	const struct type *guess = type_guess(sample, size);
	if (guess) {
		subject->type = guess;
		subject->origin = FROM_DATA;
	}
	return 0;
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
	if (declared && (declared->size > 1 || parameter->never_cast))
		return 0;

	/* Kernels also cast to integers merely to move bytes, so the data has a say then. */
	if (cast && cast->size > 1) {
		subject->type = cast;
		subject->origin = FROM_CAST;
		if (cast->kind == TYPE_FLOAT)
			return 0;
	}
	return cast && cast->size == 1 ? 0 : guess_from_data(reader, launch, subject, err);
}

int subject_of_argument(const struct judge *judge, struct types *types,
			const struct command *launch, size_t index, struct subject *subject,
			struct arena *arena, struct error *err)
{
	const struct argument *argument = &launch->arguments[index];
	const struct signature *signature = types_signature(types, launch, err);
	const struct rule *rule;
	struct memory memory;

	if (!signature || rule_find(judge, RULE_TYPE, types, launch, index, &rule, err) < 0 ||
	    reader_memory(types_reader(types), argument->memory, &memory, err) < 0)
		return -1;

	const struct parameter_type *parameter = &signature->parameters[index];
	*subject = (struct subject){
		.argument = (int64_t)index,
		.name = parameter->name,
		.written = parameter->written,
		.type = type_byte(),
		.is_const = parameter->is_const,
		.memory = launch->accesses[argument->access].memory,
		.access = argument->access,
		.offset = argument->offset,
		.size = argument->size,
	};
	if (argument->kind == ARG_IMAGE)
		subject->image = memory.image;
	if (rule) {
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
	if (parameter->origin != FROM_SOURCE)
		subject->problem = signature->problem;
	return choose_type(types_reader(types), launch, parameter, subject, arena, err);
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
	return guess_from_data(types_reader(types), launch, subject, err);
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
