/* NumPy's .npy format: a magic string, a version, a Python dictionary, and the array's bytes. */
#include "lib/base/number.h"
#include "lib/clc/types/value.h"
#include "lib/compare/expectation.h"
#include "lib/util/util.h"

#define MAGIC "\x93NUMPY"
#define VERSION_AT 6
#define LENGTH_AT 8

/* Returns the text after a key of the header and its colon, or "" if the key is missing. */
static const char *header_field(const char *header, const char *key)
{
	const char *at = strstr(header, key);

	if (!at)
		return "";
	at += strlen(key);
	return at + strspn(at, "'\": ");
}

/* Multiplies out "(2, 3)", and counts the dimensions that are longer than 1. */
static bool read_shape(const char *at, uint64_t *count, unsigned *dimensions)
{
	*count = 1;
	*dimensions = 0;
	if (*at++ != '(')
		return false;
	for (uint64_t length; number_scan(&at, &length); at += strspn(at, "L, ")) {
		if (__builtin_mul_overflow(*count, length, count))
			return false;
		if (length > 1)
			++*dimensions;
	}
	return *at == ')';
}

/* Parses a dtype such as "<f4". *parts is 2 for a complex number, and otherwise 1. */
static const struct type *read_dtype(const char *at, uint64_t *parts)
{
	uint64_t size;

	if (!*at || !strchr("<>|=", *at) || !at[1])
		return NULL;

	char kind = at[1];
	at += 2;
	*parts = kind == 'c' ? 2 : 1;
	if (!number_scan(&at, &size) || !strchr("fciub", kind))
		return NULL;
	if (kind == 'f' || kind == 'c')
		return type_scalar(TYPE_FLOAT, size / *parts);
	return type_scalar(kind == 'i' ? TYPE_SIGNED : TYPE_UNSIGNED, size);
}

static void read_numbers(struct expectation *expectation, struct bytes data, bool big_endian,
			 struct arena *arena)
{
	const struct type *leaf = expectation->declared;
	struct number_list list = {.count = data.size / leaf->size, .shape = ""};

	list.numbers = must(arena_alloc(arena, list.count, sizeof *list.numbers));
	for (size_t i = 0; i < list.count; i++) {
		uint64_t bits = value_load(leaf, (const uint8_t *)data.data + i * leaf->size);

		if (big_endian)
			bits = __builtin_bswap64(bits) >> (64 - leaf->bits);
		if (leaf->kind == TYPE_FLOAT)
			list.numbers[i] = value_number(leaf, bits);
		else if (leaf->kind == TYPE_SIGNED)
			list.numbers[i] = (exact_number)value_signed(leaf, bits);
		else
			list.numbers[i] = (exact_number)bits;
	}
	expectation->lists = must(arena_copy(arena, &list, sizeof list));
	expectation->list_count = 1;
}

int expectation_load_npy(struct expectation *expectation, struct bytes file, struct arena *arena,
			 struct error *err)
{
	const uint8_t *bytes = file.data;

	if (file.size < LENGTH_AT + 4 || memcmp(bytes, MAGIC, strlen(MAGIC)) != 0)
		return 0;

	uint64_t width = bytes[VERSION_AT] == 1 ? 2 : 4, start = LENGTH_AT + width;
	uint64_t length = load_word(bytes + LENGTH_AT, width), count, parts;
	if (length > file.size - start)
		return fail(err, "its .npy header is cut short");

	const char *header = must(arena_copy(arena, bytes + start, length));
	const char *dtype = header_field(header, "'descr");
	struct bytes data = {bytes + start + length, file.size - start - length};
	unsigned dimensions;
	if (!read_shape(header_field(header, "'shape"), &count, &dimensions))
		return fail(err, "its .npy header has no valid shape");
	if (dimensions > 1 && *header_field(header, "'fortran_order") == 'T')
		return fail(err,
			    "the array is in Fortran order, so its order in the buffer is unclear; "
			    "save a.ravel() or a.ravel(order='F')");
	/* An array of records is taken to be laid out as the kernel's structs are. */
	if (*dtype == '[') {
		expectation->raw = data;
		return 1;
	}
	expectation->declared = read_dtype(dtype, &parts);
	if (!expectation->declared)
		return fail(err, "its dtype '%.*s' is not one of OpenCL's numbers",
			    (int)MIN(strcspn(dtype, "'"), 32), dtype);

	uint64_t item_size = parts * expectation->declared->size;
	if (data.size % item_size || data.size / item_size != count)
		return fail(err, "its header promises %s items, but %s bytes follow",
			    number_grouped(count).text, number_grouped(data.size).text);
	read_numbers(expectation, data, *dtype == '>', arena);
	return 1;
}
