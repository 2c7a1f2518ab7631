/*
 * The walk is GCC's unwinder, of which the shim links a private copy. That unwinder asks
 * _Unwind_Find_FDE() for the unwind information of each address, and this file supplies that
 * function in place of GCC's, which has two dangers:
 *
 * - It may take the loader's lock. Python's threadpoolctl, for one, waits for the interpreter's
 *   lock while it holds the loader's, and PyOpenCL calls OpenCL with the interpreter's lock held.
 * - If an address has no information, the unwinder reads the code there. At the base of a
 *   coroutine's stack, that address can be anything.
 *
 * glibc has a lookup without locks from version 2.35 on. With an older one, no stack is taken.
 */
#include "shim/stacks/native_stack.h"

#include <dlfcn.h>
#include <link.h>
#include <setjmp.h>
#include <unistd.h>
#include <unwind.h>

#ifdef DLFO_STRUCT_HAS_EH_DBASE

/* Bounds the walk of a stack that has only frames which are left out, or that runs in a circle. */
#define MAX_STEPS 64

struct walk {
	struct frame_list *frames;
	const void *last_function;
	unsigned steps;
	/* The module of the previous frame, and what is known of it. */
	const struct link_map *module;
	struct bytes build_id;
	bool is_left_out;
	jmp_buf end;
};

static _Thread_local struct walk *current_walk;

/* The start of a module's .eh_frame_hdr, in the one encoding that linkers write. */
struct frame_index {
	uint8_t version_and_encodings[4];
	int32_t frames;
	uint32_t count;
	/* Sorted by function. Both are offsets from the start of the index. */
	struct {
		int32_t function, description;
	} entries[];
};

/* The start of a function's entry in .eh_frame, likewise. */
struct frame_description {
	uint32_t length, common_part;
	/* An offset from this member. */
	int32_t function;
	uint32_t function_size;
};

/* GCC's struct dwarf_eh_bases. */
struct unwind_bases {
	const void *text, *data, *function;
};

static struct bytes find_build_id_note(const char *notes, size_t size)
{
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
		const ElfW(Nhdr) *note = (const void *)(notes + at);
		size_t name = at + sizeof *note, data = name + (note->n_namesz + 3ul) / 4 * 4;

		at = data + (note->n_descsz + 3ul) / 4 * 4;
		if (at <= size && note->n_type == NT_GNU_BUILD_ID &&
		    note->n_namesz == sizeof "GNU" &&
		    memcmp(notes + name, "GNU", sizeof "GNU") == 0)
			return (struct bytes){notes + data, note->n_descsz};
	}
	return (struct bytes){0};
}

/* Tools that edit libraries can leave a note outside the loaded segments. */
static bool is_loaded(const ElfW(Phdr) * part, const ElfW(Phdr) * segments, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (segments[i].p_type == PT_LOAD && segments[i].p_flags & PF_R &&
		    part->p_vaddr >= segments[i].p_vaddr &&
		    part->p_vaddr + part->p_filesz <= segments[i].p_vaddr + segments[i].p_filesz)
			return true;
	return false;
}

static struct bytes find_build_id(const struct dl_find_object *module)
{
	const ElfW(Ehdr) *header = module->dlfo_map_start;
	struct bytes id = {0};

	/* Only the first page of a module is sure to be readable. */
	if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
	    header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > (size_t)getpagesize())
		return id;

	const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
	for (size_t i = 0; i < header->e_phnum && !id.size; i++) {
		uintptr_t address = module->dlfo_link_map->l_addr + segments[i].p_vaddr;

		if (segments[i].p_type == PT_NOTE &&
		    is_loaded(&segments[i], segments, header->e_phnum))
			id = find_build_id_note((const char *)address, segments[i].p_filesz);
	}
	return id;
}

static bool module_holds(const struct dl_find_object *module, const void *address)
{
	return (uintptr_t)address >= (uintptr_t)module->dlfo_map_start &&
	       (uintptr_t)address < (uintptr_t)module->dlfo_map_end;
}

static bool is_named(const struct link_map *module, const char *prefix)
{
	return strncmp(basename(module->l_name), prefix, strlen(prefix)) == 0;
}

static bool is_left_out(const struct dl_find_object *module)
{
	static const char own_name[] = "libcldiverge";

	return module_holds(module, own_name) || is_named(module->dlfo_link_map, own_name) ||
	       is_named(module->dlfo_link_map, "libOpenCL");
}

/* Returns false if the walk should end. */
static bool add_frame(struct walk *walk, const struct dl_find_object *module, uintptr_t address)
{
	const struct link_map *map = module->dlfo_link_map;

	if (walk->module != map) {
		/* Below libc there is only the start of the program or of a thread. */
		if (is_named(map, "libc.so"))
			return false;
		walk->module = map;
		walk->is_left_out = is_left_out(module);
		walk->build_id = walk->is_left_out ? (struct bytes){0} : find_build_id(module);
	}
	if (!walk->is_left_out)
		walk->frames->items[walk->frames->count++] =
			(struct frame){.module = map->l_name,
				       .build_id = walk->build_id,
				       .offset = address - map->l_addr};
	return walk->frames->count < MAX_NATIVE_FRAMES && ++walk->steps < MAX_STEPS;
}

static const struct frame_description *find_description(const struct frame_index *index,
							uintptr_t address, const void **function)
{
	if (!index || memcmp(index->version_and_encodings, "\x01\x1b\x03\x3b", 4) != 0 ||
	    !index->count)
		return NULL;

	const char *base = (const char *)index;
	size_t low = 0, high = index->count;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if ((uintptr_t)(base + index->entries[middle].function) <= address)
			low = middle;
		else
			high = middle;
	}

	const struct frame_description *description =
		(const void *)(base + index->entries[low].description);
	*function = base + index->entries[low].function;
	if ((const char *)&description->function + description->function != *function ||
	    address - (uintptr_t)*function >= description->function_size)
		return NULL;
	return description;
}

/* The unwinder calls this once for each frame, with the last byte of the frame's call. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const void *_Unwind_Find_FDE(void *address, struct unwind_bases *bases)
{
	struct walk *walk = current_walk;
	struct dl_find_object module;
	const void *description = NULL;

	*bases = (struct unwind_bases){0};
	if (_dl_find_object(address, &module) == 0 &&
	    add_frame(walk, &module, (uintptr_t)address + 1))
		description = find_description(module.dlfo_eh_frame, (uintptr_t)address,
					       &bases->function);
	if (!description || bases->function == walk->last_function)
		_longjmp(walk->end, 1);
	return description;
}

static _Unwind_Reason_Code keep_walking(struct _Unwind_Context *context, void *unused)
{
	(void)context;
	(void)unused;
	return _URC_NO_REASON;
}

static void run_walk(struct walk *walk)
{
	current_walk = walk;
	if (_setjmp(walk->end) == 0)
		_Unwind_Backtrace(keep_walking, NULL);
	current_walk = NULL;
}

void native_stack_walk(struct frame_list *frames, const void *last_function)
{
	run_walk(&(struct walk){.frames = frames, .last_function = last_function});
}

#else

void native_stack_walk(struct frame_list *frames, const void *last_function)
{
	(void)frames;
	(void)last_function;
}

#endif
