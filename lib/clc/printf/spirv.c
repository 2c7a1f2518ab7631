#include "lib/clc/printf/spirv.h"

#include "lib/util/map.h"

#define MAGIC "\x03\x02\x23\x07"
#define WORD sizeof(uint32_t)
#define HEADER_WORDS 5
/* In the extended instruction set OpenCL.std. */
#define PRINTF_INSTRUCTION 184

enum opcode {
	OP_EXT_INST = 12,
	OP_ENTRY_POINT = 15,
	OP_FUNCTION = 54,
	OP_FUNCTION_CALL = 57,
	OP_ENQUEUE_KERNEL = 292,
};

struct module {
	const char *start, *end;
	/* The id of the kernel's function, or 0. */
	uint32_t entry;
	/* The ids of the functions that are known to reach printf. */
	struct map printers;
};

/* Returns 0 beyond the end of the module. */
static uint32_t word_at(const struct module *module, const char *instruction, size_t index)
{
	uint32_t word = 0;

	if ((size_t)(module->end - instruction) >= (index + 1) * WORD)
		memcpy(&word, instruction + index * WORD, WORD);
	return word;
}

/* In bytes; 0 if there is no whole instruction. */
static size_t instruction_size(const struct module *module, const char *instruction)
{
	size_t size = (word_at(module, instruction, 0) >> 16) * WORD;

	return size <= (size_t)(module->end - instruction) ? size : 0;
}

/* One pass over the instructions. Returns whether it found another function that prints. */
static bool find_printers(struct module *module, const char *kernel)
{
	size_t name_size = kernel ? strlen(kernel) + 1 : 0;
	uint32_t function = 0;
	bool found = false;

	for (const char *at = module->start; instruction_size(module, at);
	     at += instruction_size(module, at)) {
		size_t size = instruction_size(module, at);
		uint32_t opcode = word_at(module, at, 0) & 0xffff, callee = word_at(module, at, 3);

		if (opcode == OP_ENTRY_POINT && kernel && size >= 3 * WORD + name_size &&
		    memcmp(at + 3 * WORD, kernel, name_size) == 0)
			module->entry = word_at(module, at, 2);
		if (opcode == OP_FUNCTION)
			function = word_at(module, at, 2);
		if ((opcode == OP_EXT_INST && word_at(module, at, 4) == PRINTF_INSTRUCTION) ||
		    (opcode == OP_FUNCTION_CALL && MAP_FIND(&module->printers, callee)) ||
		    (opcode == OP_ENQUEUE_KERNEL && map_first(&module->printers)))
			found |= MAP_MARK(&module->printers, function);
	}
	return found;
}

/* Returns the first instruction of the next module, or NULL. */
static const char *next_module(const char *at, const char *end)
{
	const char *magic = at ? memmem(at, (size_t)(end - at), MAGIC, WORD) : NULL;

	if (!magic || (size_t)(end - magic) <= HEADER_WORDS * WORD)
		return NULL;
	return magic + HEADER_WORDS * WORD;
}

bool spirv_reaches_printf(struct bytes code, const char *kernel)
{
	const char *at = code.data, *end = at ? at + code.size : NULL;
	bool reaches = false;

	while (!reaches && (at = next_module(at, end))) {
		struct module module = {at, .end = end};

		while (find_printers(&module, kernel))
			continue;
		reaches = module.entry ? MAP_FIND(&module.printers, module.entry)
				       : map_first(&module.printers);
		map_free(&module.printers);
	}
	return reaches;
}
