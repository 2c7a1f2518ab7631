/* Searches a launch's inputs for words that are mapped addresses of the process. */
#include "shim/commands/host_pointers.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include "shim/objects/allocations.h"

#define WORD sizeof(uintptr_t)
/* Beyond this size malloc() always maps fresh pages, which hold zeros. */
#define MAX_RECYCLED_SIZE MIB(32)
#define PIECE_WORDS 512

struct stale_word {
	uint64_t offset;
	uintptr_t value;
};

/*
 * The ranges where the process can have memory. Only a program that is not position-independent has
 * a low part.
 */
struct address_space {
	uintptr_t low_start, low_end, high_start, high_end;
};

/*
 * A host pointer has been found. From then on no stale address is remembered, since a recycled
 * allocation may hold the very addresses that the application puts there again.
 */
static atomic_bool has_found_any;

static struct address_space address_space(bool with_low_part)
{
	uintptr_t stack = getauxval(AT_EXECFN);

	return (struct address_space){getauxval(AT_PHDR), with_low_part ? (uintptr_t)sbrk(0) : 0,
				      stack / 2, stack};
}

static bool may_be_address(const struct address_space *space, uintptr_t word)
{
	return (space->high_start <= word && word < space->high_end) ||
	       (space->low_start <= word && word < space->low_end);
}

static bool is_host_address(uintptr_t word)
{
	HELD struct memory_object *allocation = allocation_find(word);
	unsigned char is_resident;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	return !allocation &&
	       mincore((void *)(word - word % (size_t)getpagesize()), 1, &is_resident) == 0;
}

static void add_stale(struct memory_object *allocation, struct stale_word word)
{
	struct stale_word *words = arena_grow(&allocation->object.arena, allocation->stale_words,
					      allocation->stale_word_count, sizeof word);

	if (words) {
		words[allocation->stale_word_count++] = word;
		allocation->stale_words = words;
	}
}

void host_pointers_remember_stale(struct memory_object *allocation)
{
	if (!allocation || !devices_include_cpu() || has_found_any ||
	    allocation->record.size > MAX_RECYCLED_SIZE)
		return;

	struct address_space space = address_space(true);
	uintptr_t piece[PIECE_WORDS];
	for (uint64_t at = 0; at < allocation->record.size; at += sizeof piece) {
		size_t size = MIN(sizeof piece, allocation->record.size - at);

		/* The allocation may belong to another device, and be out of the host's reach. */
		if (process_vm_readv(getpid(), &(struct iovec){piece, size}, 1,
				     &(struct iovec){(char *)allocation->object.handle + at, size},
				     1, 0) != (ssize_t)size)
			return;
		for (size_t i = 0; i < size / WORD; i++)
			if (may_be_address(&space, piece[i]))
				add_stale(allocation, (struct stale_word){at + i * WORD, piece[i]});
	}
}

static int by_offset(const void *offset, const void *word)
{
	uint64_t a = *(const uint64_t *)offset, b = ((const struct stale_word *)word)->offset;

	return (a > b) - (a < b);
}

static bool is_stale(const struct memory_object *root, uint64_t offset, uintptr_t value)
{
	if (!memory_is_allocation(root))
		return offset < root->host_data_start || offset >= root->host_data_end;

	const struct stale_word *word =
		root->stale_word_count ? bsearch(&offset, root->stale_words, root->stale_word_count,
						 sizeof *word, by_offset)
				       : NULL;

	return word && word->value == value;
}

/* The bytes lie at `offset` in `root`. If `root` is NULL, they are an argument's value. */
static void search_bytes(struct command_object *cmd, const struct memory_object *root,
			 uint64_t offset, struct bytes bytes)
{
	/*
	 * Low addresses look like ordinary numbers, so they need stronger evidence in the source.
	 */
	bool is_scalar = !root && bytes.size == WORD;
	struct address_space space = address_space(
		cmd->pointer_use & (POINTERS_FROM_INTEGERS | (is_scalar ? 0 : POINTERS_IN_TYPES)));
	size_t step = cmd->pointer_use & POINTERS_UNALIGNED ? 1 : WORD;

	for (size_t at = 0; at + WORD <= bytes.size && cmd->takes_snapshots; at += step) {
		uintptr_t word;

		memcpy(&word, (const char *)bytes.data + at, WORD);
		if (!may_be_address(&space, word) || (at % WORD && word < space.high_start) ||
		    (root && is_stale(root, offset + at, word)) || !is_host_address(word))
			continue;
		has_found_any = true;
		command_skip(cmd, "its data holds a pointer outside every SVM and USM allocation, "
				  "which cannot be relocated");
	}
}

/* Whether a parameter is, or points to, a type of number that cannot hold an address. */
static bool takes_plain_numbers(const struct parameter *parameter)
{
	static const char *const types[] = {"short", "ushort", "int",	"uint",
					    "half",  "float",  "double"};
	const char *name = parameter->type_name ? parameter->type_name : "";

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		size_t length = strlen(types[i]);

		if (strncmp(name, types[i], length) == 0) {
			const char *rest = name + length + strspn(name + length, "0123456789");

			return !*rest || strcmp(rest, "*") == 0;
		}
	}
	return false;
}

void host_pointers_prepare(struct command_object *cmd, const struct kernel_object *kernel)
{
	const struct device_object *device = cmd->queue->device;
	enum pointer_use use = ((const struct program_object *)kernel->object.parent)->pointer_use;

	if (!cmd->takes_snapshots || !use ||
	    !(device->has_system_svm || (device->is_cpu && use != POINTERS_NO_SOURCE)))
		return;
	cmd->pointer_use = use;
	for (size_t i = 0; i < cmd->record.argument_count; i++) {
		const struct argument *argument = &cmd->record.arguments[i];
		bool is_plain = takes_plain_numbers(&kernel->record.parameters[i]);

		if (argument->kind == ARG_VALUE && !is_plain)
			search_bytes(cmd, NULL, 0, argument->value);
		else if (argument->memory && is_plain)
			cmd->accesses[argument->access].holds_plain_numbers = true;
	}
	/* One allocation may be given to both kinds of parameter, as a memory pool is. */
	for (size_t i = 0; i < cmd->record.argument_count; i++)
		if (cmd->record.arguments[i].memory &&
		    !takes_plain_numbers(&kernel->record.parameters[i]))
			cmd->accesses[cmd->record.arguments[i].access].holds_plain_numbers = false;
}

bool host_pointers_must_search(const struct command_object *cmd,
			       const struct tracked_access *access)
{
	const struct memory_object *root = access->memory->root;

	return cmd->pointer_use && !access->holds_plain_numbers &&
	       access->memory->record.kind != MEMORY_IMAGE &&
	       (memory_is_allocation(root) || root->host_data_end);
}

void host_pointers_search(struct command_object *cmd, const struct tracked_access *access,
			  uint64_t offset, struct bytes piece)
{
	search_bytes(cmd, access->memory->root,
		     access->memory->record.offset + access->region.offset + offset, piece);
}
