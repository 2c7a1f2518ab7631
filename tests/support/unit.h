/* cmocka with the headers that it needs first, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* lib/base/error.h has a fail() of its own. cmocka's fail_msg() would expand to that one. */
#undef fail
#undef fail_msg
#define fail_msg(format, ...) \
	(print_error(format "\n", ##__VA_ARGS__), _fail(__FILE__, __LINE__), __builtin_trap())

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

static inline uint64_t random_below(uint64_t *state, uint64_t bound)
{
	return random_next(state) % bound;
}
