/* Derives a host's layouts from a kernel's type, converts data, and judges which layout fits. */
#include "analysis/explain/observe/bounds/host_layout.h"

#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* The data are judged by so many bytes from each end. */
#define MAX_SAMPLE KIB(16)
/* Fewer numbers than this, zeros aside, can look like anything by chance. */
#define MIN_NUMBERS 12
/* What hosts align their structs to, for the sake of vector instructions. */
#define HOST_ALIGNMENT 16
/* The relative error of rounding to a half, the narrowest float. */
#define MAX_ROUNDING 0x1p-10

/* Numbers that hosts and kernels mistake for each other, in either direction. */
static const struct {
	enum type_kind kind;
	uint64_t narrow, wide;
} confusions[] = {
	{TYPE_FLOAT, 4, 8},  {TYPE_FLOAT, 2, 4},    {TYPE_SIGNED, 4, 8}, {TYPE_UNSIGNED, 4, 8},
	{TYPE_SIGNED, 1, 4}, {TYPE_UNSIGNED, 1, 4}, {TYPE_SIGNED, 2, 4}, {TYPE_UNSIGNED, 2, 4},
};

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static bool is_triple(const struct type *type)
{
	const struct type *leaf = type_uniform(type);

	return leaf && type_value_count(type) == 3 && type->size == 3 * leaf->size;
}

/* The host's counterpart of a type, and its alignment there. */
static const struct type *host_type(const struct layout_guess *guess, const struct type *type,
				    uint64_t *alignment, struct arena *arena)
{
	if (type_is_leaf(type)) {
		if (guess->device_number && type_equal(type, guess->device_number))
			type = guess->host_number;
		*alignment = guess->layout == HOST_PACKED ? 1 : type->size;
		return type;
	}

	struct type *host = must(arena_copy(arena, type, sizeof *type));
	if (type->kind == TYPE_STRUCT) {
		struct type_member *members =
			must(arena_copy(arena, type->members, type->count * sizeof *members));
		uint64_t end = 0, own;

		*alignment = 1;
		for (size_t i = 0; i < type->count; i++) {
			members[i].type = host_type(guess, members[i].type, &own, arena);
			members[i].offset = round_up(end, own);
			end = members[i].offset + members[i].type->size;
			*alignment = MAX(*alignment, own);
		}
		host->members = members;
		host->size = round_up(MAX(end, 1), *alignment);
	} else {
		host->element = host_type(guess, type->element, alignment, arena);
		host->size = MAX(type->count, 1) * host->element->size;
	}
	if (type->kind == TYPE_VECTOR && guess->layout >= HOST_PADDED)
		host->size = *alignment = type->size / type->element->size * host->element->size;
	else if (guess->layout == HOST_PADDED && is_triple(type))
		host->size = *alignment = type->size / 3 * 4;
	else if (guess->layout == HOST_PADDED && type == guess->device && type->kind == TYPE_STRUCT)
		host->size = round_up(host->size, HOST_ALIGNMENT);
	return host;
}

static void add_guess(struct layout_guesses *guesses, struct layout_guess guess,
		      struct arena *arena)
{
	uint64_t alignment;

	guess.host = host_type(&guess, guess.device, &alignment, arena);
	if (type_equal(guess.host, guess.device))
		return;
	for (size_t i = 0; i < guesses->count; i++)
		if (type_equal(guess.host, guesses->items[i].host))
			return;
	*APPEND(arena, guesses->items, guesses->count) = guess;
}

static bool has_number(const struct type *type, const struct type *number)
{
	if (type_is_leaf(type))
		return type_equal(type, number);
	if (type->kind != TYPE_STRUCT)
		return has_number(type->element, number);
	for (size_t i = 0; i < type->count; i++)
		if (has_number(type->members[i].type, number))
			return true;
	return false;
}

static void add_other_numbers(struct layout_guesses *guesses, const struct type *type,
			      const struct type *one, const struct type *other, struct arena *arena)
{
	struct layout_guess guess = {HOST_OTHER_NUMBERS, .device = type};

	for (int direction = 0; direction < 2; direction++) {
		guess.device_number = direction ? other : one;
		guess.host_number = direction ? one : other;
		if (has_number(type, guess.device_number))
			add_guess(guesses, guess, arena);
	}
}

struct layout_guesses layout_guesses_for(const struct type *type, struct arena *arena)
{
	struct layout_guesses guesses = {0};

	if (type->has_pointers || type->kind == TYPE_BYTE)
		return guesses;
	for (enum host_layout layout = 0; layout < HOST_OTHER_NUMBERS; layout++)
		add_guess(&guesses, (struct layout_guess){layout, .device = type}, arena);
	for (size_t i = 0; i < COUNT_OF(confusions); i++)
		add_other_numbers(&guesses, type,
				  type_scalar(confusions[i].kind, confusions[i].narrow),
				  type_scalar(confusions[i].kind, confusions[i].wide), arena);
	add_other_numbers(&guesses, type, type_scalar(TYPE_FLOAT, 4), type_scalar(TYPE_SIGNED, 4),
			  arena);
	/* A kernel may step over plain numbers in threes, as with vload3(). */
	if (type_is_leaf(type))
		add_guess(&guesses,
			  (struct layout_guess){HOST_PADDED, .device = type_array(type, 3, arena)},
			  arena);
	return guesses;
}

static bool convert_number(const struct type *host, const uint8_t *from, const struct type *device,
			   uint8_t *to)
{
	uint64_t bits = value_load(host, from);
	double given = value_number(host, bits);

	if (host->kind == TYPE_FLOAT || device->kind == TYPE_FLOAT) {
		if (!type_equal(host, device) && !value_from_number(device, given, &bits))
			bits = 0;
	} else if (host->kind == TYPE_SIGNED) {
		bits = (uint64_t)value_signed(host, bits);
	}
	bits &= value_mask(device);
	value_store(device, to, bits);

	double allowed = device->kind == TYPE_FLOAT ? MAX_ROUNDING * fabs(given) : 0;
	return !isfinite(given) || fabs(value_number(device, bits) - given) <= allowed;
}

static bool convert_element(const struct type *host, const uint8_t *from, const struct type *device,
			    uint8_t *to)
{
	bool keeps_values = true;

	if (type_is_leaf(device))
		return convert_number(host, from, device, to);
	for (uint64_t i = 0; i < device->count; i++)
		if (device->kind == TYPE_STRUCT)
			keeps_values &= convert_element(
				host->members[i].type, from + host->members[i].offset,
				device->members[i].type, to + device->members[i].offset);
		else
			keeps_values &=
				convert_element(host->element, from + i * host->element->size,
						device->element, to + i * device->element->size);
	return keeps_values;
}

bool layout_convert(const struct layout_guess *guess, const uint8_t *from, uint8_t *to,
		    uint64_t count)
{
	bool keeps_values = true;

	for (uint64_t i = 0; i < count; i++)
		keeps_values &= convert_element(guess->host, from + i * guess->host->size,
						guess->device, to + i * guess->device->size);
	return keeps_values;
}

/* What some bytes look like when they are read as elements of one type. */
struct data_census {
	const uint8_t *data;
	/* The numbers that are not zero, and those among them that no application would have. */
	uint64_t nonzero, implausible;
	/* Those of `nonzero` at even positions, which would be the low halves of wider ones. */
	uint64_t nonzero_at_even;
	/* How many of `nonzero` differ from the one before, and the bits of the last. */
	uint64_t changes, last;
	/* Bytes that are not zero, in all and within numbers. */
	uint64_t set_bytes, set_value_bytes;
	uint64_t bytes, value_bytes;
};

static bool is_implausible(const struct type *leaf, uint64_t bits)
{
	double size = fabs(value_number(leaf, bits));

	if (leaf->kind != TYPE_FLOAT)
		return leaf->size > 1 &&
		       size >= ldexp(1, leaf->size == 8 ? 32 : 6 * (int)leaf->size);
	if (leaf->size == 2)
		return !(size > 1e-4 && size < 1e4);
	return !(size > 1e-12 && size < 1e12);
}

static uint64_t count_set_bytes(const uint8_t *bytes, uint64_t size)
{
	uint64_t count = 0;

	for (uint64_t at = 0; at < size; at++)
		if (bytes[at])
			count++;
	return count;
}

static void count_numbers(void *context, const struct value_run *run)
{
	struct data_census *census = context;
	uint64_t size = run->leaf->size;

	for (uint64_t at = run->offset; at < run->offset + run->count * size; at += size) {
		uint64_t bits = value_load(run->leaf, census->data + at);

		if (!value_magnitude(run->leaf, bits))
			continue;
		census->nonzero++;
		if (bits != census->last)
			census->changes++;
		census->last = bits;
		if (at / size % 2 == 0)
			census->nonzero_at_even++;
		if (is_implausible(run->leaf, bits))
			census->implausible++;
	}
	census->value_bytes += run->count * size;
	census->set_value_bytes += count_set_bytes(census->data + run->offset, run->count * size);
}

static struct data_census take_census(const struct type *type, const uint8_t *data, uint64_t size)
{
	struct data_census census = {0};
	uint64_t count = size / type->size, sampled = MAX(MAX_SAMPLE / type->size, 1);
	uint64_t head = MIN(count, sampled), tail = MIN(count - head, sampled);
	const struct bytes parts[] = {{data, head * type->size},
				      {data + (count - tail) * type->size, tail * type->size}};

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		census.data = parts[i].data;
		census.bytes += parts[i].size;
		census.set_bytes += count_set_bytes(parts[i].data, parts[i].size);
		if (parts[i].size)
			type_walk(type, 0, parts[i].size, count_numbers, &census);
	}
	return census;
}

static bool is_sensible(const struct data_census *census)
{
	return census->implausible * 50 <= census->nonzero;
}

static bool has_clear_padding(const struct data_census *census)
{
	return census->bytes > census->value_bytes && census->set_bytes == census->set_value_bytes;
}

/*
 * Read as halves, wide numbers have one half that is mostly zero or senseless. Narrow numbers look
 * alike at even and odd positions.
 */
static bool are_narrow(const struct data_census *narrow)
{
	return is_sensible(narrow) && narrow->nonzero_at_even * 3 >= narrow->nonzero &&
	       narrow->nonzero_at_even * 3 <= 2 * narrow->nonzero;
}

static enum answer judge_numbers(const struct layout_guess *guess, const struct data_census *host,
				 const struct data_census *device)
{
	bool is_host_wider = guess->host_number->size > guess->device_number->size;
	const struct data_census *wide = is_host_wider ? host : device,
				 *narrow = is_host_wider ? device : host;

	if (!type_uniform(guess->device) || guess->host->size == guess->device->size) {
		if (is_sensible(host) == is_sensible(device))
			return ANSWER_NOT_MEASURED;
		return yes_or_no(is_sensible(host));
	}
	/* The two halves of one repeated number are too small a sample to look wrong. */
	if (is_sensible(wide) && wide->changes < MIN_NUMBERS && narrow->changes >= MIN_NUMBERS)
		return yes_or_no(is_host_wider);
	/* Two floats side by side are often a sensible double, but two integers are a huge one. */
	if (is_sensible(wide) && (guess->host_number->kind != TYPE_FLOAT || !are_narrow(narrow)))
		return yes_or_no(is_host_wider);
	return are_narrow(narrow) ? yes_or_no(!is_host_wider) : ANSWER_NO;
}

enum answer layout_fits_data(const struct layout_guess *guess, const uint8_t *data, uint64_t count)
{
	uint64_t size = count * guess->host->size;
	struct data_census host = take_census(guess->host, data, size),
			   device = take_census(guess->device, data, size);

	if (host.nonzero < MIN_NUMBERS)
		return ANSWER_NOT_MEASURED;
	if (guess->layout == HOST_OTHER_NUMBERS)
		return judge_numbers(guess, &host, &device);
	if (has_clear_padding(&device) || (is_sensible(&device) && !is_sensible(&host)))
		return ANSWER_NO;
	if (guess->layout == HOST_PADDED)
		return has_clear_padding(&host) || (is_sensible(&host) && !is_sensible(&device))
			       ? ANSWER_YES
			       : ANSWER_NOT_MEASURED;
	/* The kernel's padding holds data. */
	return device.set_bytes > device.set_value_bytes ? ANSWER_YES : ANSWER_NOT_MEASURED;
}
