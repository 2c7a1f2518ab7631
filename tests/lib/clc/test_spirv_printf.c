/* The search for printf in SPIR-V, on a module that is assembled by hand. */
#include "tests/support/unit.h"

#include "lib/clc/printf/spirv.h"

#define INSTRUCTION(opcode, words) ((words) << 16 | (opcode))

/* The kernel "a" (id 1) calls function 3, which prints. The kernel "b" (id 2) takes a sine. */
/* clang-format off */
static const uint32_t module[] = {
	0x07230203, 0x10000, 0, 20, 0,
	INSTRUCTION(15, 4), 6, 1, 'a',
	INSTRUCTION(15, 4), 6, 2, 'b',
	INSTRUCTION(54, 5), 9, 1, 0, 9, INSTRUCTION(57, 4), 9, 10, 3,
	INSTRUCTION(54, 5), 9, 2, 0, 9, INSTRUCTION(12, 6), 9, 11, 8, 57, 12,
	INSTRUCTION(54, 5), 9, 3, 0, 9, INSTRUCTION(12, 6), 9, 13, 8, 184, 14,
};
/* clang-format on */

static void only_kernels_that_reach_printf_print(void **state)
{
	struct bytes code = {module, sizeof module};

	assert_true(spirv_reaches_printf(code, "a"));
	assert_false(spirv_reaches_printf(code, "b"));
	assert_true(spirv_reaches_printf(code, "absent"));
	assert_true(spirv_reaches_printf(code, NULL));
}

static void a_module_that_is_cut_short_is_read_within_its_bytes(void **state)
{
	for (size_t size = 1; size < sizeof module; size++) {
		void *copy = memcpy(test_malloc(size), module, size);

		assert_false(spirv_reaches_printf((struct bytes){copy, size}, "a"));
		test_free(copy);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_kernels_that_reach_printf_print),
		cmocka_unit_test(a_module_that_is_cut_short_is_read_within_its_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
