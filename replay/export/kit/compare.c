#include "compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support.h"

/* For each view. */
#define MAX_SHOWN 8
/* A larger distance says less than the values do. */
#define MAX_ULP 65536

struct limits tolerance;

static size_t wrong_total, tolerated_total;

struct walk {
	const struct typed_range *view;
	const unsigned char *got, *expected;
	size_t wrong, tolerated;
	/* No tolerance applies. */
	bool is_exact;
	/* Whether some differing pair looks like nonzero integers; and like no integers. */
	bool saw_integers, saw_others;
	/* The largest error so far, and its offset. A second walk prints that value alone. */
	double worst;
	size_t worst_at;
	bool is_second;
};

/* One step of the way from an element to a value: a member, a lane or an index. */
struct step {
	const struct step *outer;
	const struct value_type *type;
	size_t index;
};

static uint64_t mask_of(const struct value_type *type)
{
	size_t bits = type->bits ? type->bits : 8 * type->size;

	return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

static uint64_t bits_at(const struct value_type *type, const unsigned char *at)
{
	uint64_t word = 0;

	for (size_t i = type->size; i-- > 0;)
		word = word << 8 | at[i];
	return word >> type->shift & mask_of(type);
}

static int fraction_bits_of(size_t size)
{
	return size == 2 ? 10 : size == 4 ? 23 : 52;
}

static double float_of(size_t size, uint64_t bits)
{
	int fraction_bits = fraction_bits_of(size);
	int most = size == 2 ? 31 : size == 4 ? 255 : 2047;
	int exponent = (int)(bits >> fraction_bits) & most;
	double fraction = ldexp((double)(bits % (UINT64_C(1) << fraction_bits)), -fraction_bits);
	double magnitude = exponent == most ? (fraction != 0 ? NAN : INFINITY)
			   : exponent	    ? ldexp(1 + fraction, exponent - most / 2)
					    : ldexp(fraction, 1 - most / 2);

	return bits >> (8 * size - 1) ? -magnitude : magnitude;
}

/* Numbers the values in their order, so that neighbours are 1 apart. */
static uint64_t rank_of(const struct value_type *type, uint64_t bits)
{
	uint64_t sign = mask_of(type) / 2 + 1;

	if (type->kind == FLOAT)
		return bits & sign ? sign - (bits ^ sign) : sign + bits;
	return type->kind == SIGNED ? bits ^ sign : bits;
}

static uint64_t steps_between(const struct value_type *type, uint64_t a, uint64_t b)
{
	a = rank_of(type, a);
	b = rank_of(type, b);
	return a > b ? a - b : b - a;
}

/* Infinite if either is no finite number. */
static double error_of(const struct value_type *type, uint64_t got, uint64_t expected)
{
	if (type->kind != FLOAT)
		return (double)steps_between(type, got, expected);

	double error = fabs(float_of(type->size, got) - float_of(type->size, expected));
	return isnan(error) ? INFINITY : error;
}

static bool is_tolerated(const struct value_type *type, uint64_t got, uint64_t expected)
{
	double error = error_of(type, got, expected), reference = error_of(type, expected, 0);
	double unit = type->normalized ? 1 / (double)(mask_of(type) >> (type->kind == SIGNED)) : 1;
	bool is_real = type->kind == FLOAT || type->normalized;

	if (isinf(error))
		return isnan(float_of(type->size, got)) && isnan(float_of(type->size, expected)) &&
		       (tolerance.has_ulp || tolerance.has_rel || tolerance.has_abs);
	return (is_real && tolerance.has_ulp &&
		steps_between(type, got, expected) <= tolerance.ulp) ||
	       (is_real && tolerance.has_rel &&
		(error == 0 || error / reference <= tolerance.rel)) ||
	       (type->kind != BYTE && type->kind != POINTER && tolerance.has_abs &&
		error * unit <= tolerance.abs);
}

/* Read as a float, a small integer is a denormal or a NaN, which pass almost any tolerance. */
static bool is_small(const struct value_type *integer, uint64_t bits)
{
	return steps_between(integer, bits, 0) < UINT64_C(1)
							 << (fraction_bits_of(integer->size) - 1);
}

static void print_value(const char *label, const struct value_type *type, uint64_t bits)
{
	int digits = 2 * (int)type->size;

	fputs(label, stdout);
	if (type->kind == FLOAT)
		printf("%.*g (0x%0*" PRIx64 ")",
		       type->size == 8	 ? 17
		       : type->size == 4 ? 9
					 : 5,
		       float_of(type->size, bits), digits, bits);
	else if (type->kind == SIGNED)
		printf("%s%" PRIu64, bits > mask_of(type) / 2 ? "-" : "",
		       steps_between(type, bits, 0));
	else if (type->kind == UNSIGNED)
		printf("%" PRIu64, bits);
	else
		printf("0x%0*" PRIx64, digits, bits);
}

static void print_path(const struct step *step)
{
	if (!step)
		return;
	print_path(step->outer);
	if (step->type->kind == ARRAY)
		printf("[%zu]", step->index);
	else if (step->type->kind == VECTOR && step->type->count > 4)
		printf(".s%zx", step->index);
	else if (step->type->kind == VECTOR)
		printf(".%c", "xyzw"[step->index]);
	else if (*step->type->members[step->index].name)
		printf(".%s", step->type->members[step->index].name);
}

static void print_place(const struct typed_range *view, size_t offset, const struct step *path)
{
	if (view->row_pitch)
		printf("  %s(%zu, %zu, %zu)", view->name,
		       offset % view->row_pitch / view->type->size,
		       offset / view->row_pitch % view->height,
		       offset / view->row_pitch / view->height);
	else
		printf("  %s[%zu]", view->name, offset / view->type->size);
	print_path(path);
}

/*
 * Whether two floats look like small integers, perhaps negated as floats. Zeros, and a change of
 * sign alone, are no evidence of that.
 */
static bool are_integers(const struct value_type *integer, uint64_t a, uint64_t b)
{
	uint64_t sign = UINT64_C(1) << (8 * integer->size - 1);

	if (is_small(integer, a) && is_small(integer, b))
		return true;
	return a & ~sign && b & ~sign && (a ^ b) != sign &&
	       (is_small(integer, a) || is_small(integer, a ^ sign)) &&
	       (is_small(integer, b) || is_small(integer, b ^ sign));
}

static void compare_number(struct walk *walk, const struct value_type *type, size_t offset,
			   const struct step *path)
{
	uint64_t got = bits_at(type, walk->got + offset);
	uint64_t expected = bits_at(type, walk->expected + offset);
	const struct value_type integer = {.kind = SIGNED, .size = type->size};

	if (got == expected || (walk->is_second && offset != walk->worst_at))
		return;
	if (type->kind == FLOAT && are_integers(&integer, got, expected)) {
		walk->saw_integers |=
			steps_between(type, got, 0) && steps_between(type, expected, 0);
		if (walk->view->has_integers)
			type = &integer;
	} else {
		walk->saw_others = true;
	}
	if (!walk->is_exact && is_tolerated(type, got, expected)) {
		walk->tolerated++;
		return;
	}

	double error = error_of(type, got, expected);
	if (!walk->wrong++ || error > walk->worst) {
		walk->worst = error;
		walk->worst_at = offset;
	}
	if (walk->wrong > MAX_SHOWN && !walk->is_second)
		return;
	print_place(walk->view, offset, path);
	print_value(": got ", type, got);
	print_value(", expected ", type, expected);
	if (type->kind == FLOAT && isfinite(error) && steps_between(type, got, expected) <= MAX_ULP)
		printf(", %" PRIu64 " ULP apart", steps_between(type, got, expected));
	putchar('\n');
}

static void compare_value(struct walk *walk, const struct value_type *type, size_t offset,
			  const struct step *path)
{
	static const struct value_type byte = {.kind = BYTE, .size = 1};
	size_t end = walk->view->size;

	if (type->kind < VECTOR && offset + type->size <= end) {
		compare_number(walk, type, offset, path);
		return;
	}
	/* The memory may end in the middle of a number. */
	for (size_t at = offset; type->kind < VECTOR && at < end; at++)
		compare_number(walk, &byte, at, path);
	for (size_t i = 0; i < type->count; i++) {
		const struct value_type *part =
			type->members ? type->members[i].type : type->element;
		size_t start = offset + (type->members ? type->members[i].offset : i * part->size);

		if (start >= end)
			break;
		compare_value(walk, part, start, &(struct step){path, type, i});
	}
}

static void compare_elements(struct walk *walk)
{
	const struct value_type *type = walk->view->type;

	for (size_t offset = 0; offset < walk->view->size; offset += type->size)
		compare_value(walk, type, offset, NULL);
}

void compare(const struct typed_range *views, const void *got, const void *expected)
{
	for (const struct typed_range *view = views; view->name; view++) {
		struct walk walk = {.view = view,
				    .is_exact = view->exact,
				    .got = (const unsigned char *)got + view->offset,
				    .expected = (const unsigned char *)expected + view->offset};

		if (memcmp(walk.got, walk.expected, view->size) == 0)
			continue;
		compare_elements(&walk);
		/* Rounding that reaches denormals would also have changed larger numbers. */
		if (!walk.wrong && view->may_be_copied && walk.saw_integers && !walk.saw_others) {
			walk.is_exact = true;
			compare_elements(&walk);
		}
		tolerated_total += walk.tolerated;
		wrong_total += walk.wrong;
		if (walk.wrong <= MAX_SHOWN)
			continue;
		printf("  and %zu more in %s; the largest error:\n", walk.wrong - MAX_SHOWN,
		       view->name);
		walk.is_second = true;
		compare_value(&walk, view->type, walk.worst_at - walk.worst_at % view->type->size,
			      NULL);
	}
}

int verdict(void)
{
	if (!wrong_total && has_lost_device)
		die("the recorded device is no longer here; give DEVICE=0 to accept this one");
	if (wrong_total)
		printf("FAIL: %zu %s from the expected result\n", wrong_total,
		       wrong_total == 1 ? "value differs" : "values differ");
	else if (tolerated_total)
		printf("PASS: within the tolerance; values that differ: %zu\n", tolerated_total);
	else
		puts("PASS: identical to the expected result");
	return wrong_total != 0;
}
