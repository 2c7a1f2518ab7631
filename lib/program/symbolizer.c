#include "lib/program/symbolizer.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/util/util.h"

struct opened_module {
	bool was_tried;
	Dwfl *session;
	/* NULL if the file is missing, or is not the one that ran. */
	Dwfl_Module *module;
	/* From an offset to its struct call_site, which has the frames at that one address. */
	struct map addresses;
};

static bool is_the_one_that_ran(const struct symbolizer *symbolizer, Dwfl_Module *module,
				const struct frame *frame, const struct stat *info)
{
	const unsigned char *id;
	GElf_Addr ignored;
	uint64_t changed =
		(uint64_t)info->st_ctim.tv_sec * NS_PER_S + (uint64_t)info->st_ctim.tv_nsec;

	if (!frame->build_id.size)
		return changed < symbolizer->trusted_before_ns;

	int size = dwfl_module_build_id(module, &id, &ignored);
	return size > 0 && bytes_equal((struct bytes){id, (size_t)size}, frame->build_id);
}

static void open_module(const struct symbolizer *symbolizer, struct opened_module *opened,
			const struct frame *frame)
{
	static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
	struct stat info;

	/* The path comes from a capture, and merely opening a device can have effects. */
	if (stat(frame->module, &info) < 0 || !S_ISREG(info.st_mode))
		return;

	int fd = open(frame->module, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return;
	/* Otherwise libdw would send the build id to these servers, and wait for their answer. */
	unsetenv("DEBUGINFOD_URLS");
	opened->session = must(dwfl_begin(&callbacks));

	Dwfl_Module *module =
		dwfl_report_elf(opened->session, frame->module, frame->module, fd, 0, true);
	dwfl_report_end(opened->session, NULL, NULL);
	if (!module)
		close(fd);
	else if (is_the_one_that_ran(symbolizer, module, frame, &info))
		opened->module = module;
}

/* libdw's own lookup needs .debug_aranges, which Clang does not write. */
static Dwarf_Die *find_unit(Dwfl_Module *module, uint64_t address, Dwarf_Addr *bias)
{
	Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);

	if (unit && dwarf_haspc(unit, address - *bias) > 0)
		return unit;
	for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
		if (dwarf_haspc(unit, address - *bias) > 0)
			break;
	return unit;
}

static const char *text_attribute(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static uint64_t number_attribute(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : 0;
}

static const char *source_path(Dwarf_Die *unit, const char *file, struct arena *arena)
{
	const char *directory = text_attribute(unit, DW_AT_comp_dir);

	if (!file || !directory || *directory != '/')
		return file;
	return must(path_normalize(directory, file, arena));
}

/* Sets the frame to the place from which the inlined function `scope` was called. */
static void move_to_caller(struct frame *frame, Dwarf_Die *unit, Dwarf_Die *scope,
			   struct arena *arena)
{
	Dwarf_Files *files;
	const char *file = NULL;

	if (dwarf_getsrcfiles(unit, &files, NULL) == 0)
		file = dwarf_filesrc(files, number_attribute(scope, DW_AT_call_file), NULL, NULL);
	frame->file = source_path(unit, file, arena);
	frame->line = number_attribute(scope, DW_AT_call_line);
}

/*
 * Appends a frame for each function around the address, innermost first. Functions can be declared
 * in namespaces, classes and other functions, which need not hold the address themselves. Returns
 * whether a function that is not inlined was found.
 */
static bool add_functions(struct call_site *found, struct frame *frame, Dwarf_Die *unit,
			  Dwarf_Die *scope, uint64_t address, unsigned depth, struct arena *arena)
{
	const unsigned max_depth = 64;
	int tag = dwarf_tag(scope);
	bool is_complete = false;
	Dwarf_Die child;

	for (int end = depth < max_depth ? dwarf_child(scope, &child) : 1; !end && !is_complete;
	     end = dwarf_siblingof(&child, &child))
		is_complete = add_functions(found, frame, unit, &child, address, depth + 1, arena);
	if (is_complete || (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
	    dwarf_haspc(scope, address) <= 0)
		return is_complete;
	frame->function = text_attribute(scope, DW_AT_name);
	*APPEND(arena, found->frames, found->frame_count) = *frame;
	if (tag == DW_TAG_inlined_subroutine)
		move_to_caller(frame, unit, scope, arena);
	return tag == DW_TAG_subprogram;
}

static void resolve_address(Dwfl_Module *module, struct frame frame, struct call_site *found,
			    struct arena *arena)
{
	/* The return address may belong to the next line, or to the next function. */
	uint64_t call = frame.offset - 1;
	Dwarf_Addr bias;
	Dwarf_Die *unit = find_unit(module, call, &bias);
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, call - bias) : NULL;
	int number;

	if (line && dwarf_lineno(line, &number) == 0 && number > 0) {
		frame.file = source_path(unit, dwarf_linesrc(line, NULL, NULL), arena);
		frame.line = (uint64_t)number;
	}
	if (unit && add_functions(found, &frame, unit, unit, call - bias, 0, arena))
		return;

	GElf_Sym symbol;
	GElf_Off into;
	const char *name = dwfl_module_addrinfo(module, call, &into, &symbol, NULL, NULL, NULL);
	/* In a stripped module, the nearest symbol is often another function's. */
	frame.function = name && into < symbol.st_size ? name : NULL;
	*APPEND(arena, found->frames, found->frame_count) = frame;
}

static struct call_site resolve_frame(struct symbolizer *symbolizer, struct frame *frame)
{
	struct call_site unchanged = {.frames = frame, .frame_count = 1};
	struct digest key = {0};

	if (!frame->module)
		return unchanged;
	digest_fold_text(&key, frame->module);
	if (frame->build_id.size)
		digest_fold(&key, frame->build_id.data, frame->build_id.size);

	struct opened_module *opened = MAP_GET(&symbolizer->modules, key, struct opened_module);
	if (!opened->was_tried)
		open_module(symbolizer, opened, frame);
	opened->was_tried = true;
	if (!opened->module)
		return unchanged;

	struct call_site *found = MAP_GET(&opened->addresses, frame->offset, struct call_site);
	if (!found->frame_count)
		resolve_address(opened->module, *frame, found, &opened->addresses.arena);
	return *found;
}

struct call_site symbolizer_resolve(struct symbolizer *symbolizer, const struct call_site *site)
{
	struct call_site resolved = {.id = site->id, .is_resolved = true};

	for (size_t i = 0; i < site->frame_count; i++) {
		struct call_site found = resolve_frame(symbolizer, &site->frames[i]);

		for (size_t j = 0; j < found.frame_count && resolved.frame_count < MAX_SITE_FRAMES;
		     j++)
			*APPEND(&symbolizer->modules.arena, resolved.frames, resolved.frame_count) =
				found.frames[j];
	}
	return resolved;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
	for (struct opened_module *opened = map_first(&symbolizer->modules); opened;
	     opened = map_next(opened)) {
		dwfl_end(opened->session);
		map_free(&opened->addresses);
	}
	map_free(&symbolizer->modules);
}
