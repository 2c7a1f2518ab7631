/* Reads /proc/meminfo and the memory controllers of cgroups v1 and v2. */
#include "lib/util/free_memory.h"

#include <string.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/util/util.h"

/* The names that one version of cgroups uses. */
struct cgroup_layout {
	/* The text before the group's path in /proc/self/cgroup; the hierarchy's mount point. */
	const char *label, *mount;
	const char *limit, *usage;
	/* Keys of memory.stat. File cache counts as usage, but is given up on demand. */
	const char *active_cache, *inactive_cache;
};

static const struct cgroup_layout layouts[] = {
	{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "\nactive_file ",
	 "\ninactive_file "},
	{":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
	 "\ntotal_active_file ", "\ntotal_inactive_file "},
};

/* What follows `label` in a small file, or NULL. */
static const char *text_after(const char *folder, const char *name, const char *label,
			      struct arena *arena)
{
	const char *path = must(arena_printf(arena, "%s/%s", folder, name));
	struct error ignored;
	size_t size;
	const char *text = file_read(path, MIB(1), &size, arena, &ignored);
	const char *found = text ? strstr(text, label) : NULL;

	return found ? found + strlen(label) : NULL;
}

static uint64_t number_after(const char *folder, const char *name, const char *label,
			     uint64_t if_absent)
{
	SCOPED_ARENA(arena);
	const char *text = text_after(folder, name, label, &arena);
	uint64_t number;

	if (!text)
		return if_absent;
	text += strspn(text, " ");
	return number_scan(&text, &number) ? number : if_absent;
}

static uint64_t left_in_group(const struct cgroup_layout *layout, const char *folder)
{
	uint64_t limit = number_after(folder, layout->limit, "", UINT64_MAX);

	if (limit == UINT64_MAX)
		return limit;

	uint64_t usage = number_after(folder, layout->usage, "", 0);
	uint64_t cache = number_after(folder, "memory.stat", layout->active_cache, 0) +
			 number_after(folder, "memory.stat", layout->inactive_cache, 0);
	return limit - MIN(limit, usage - MIN(usage, cache));
}

/*
 * Checks every level up to the root. A batch system limits the job, which is a few levels above the
 * task, and a container may see only the top level.
 */
static uint64_t left_in_hierarchy(const struct cgroup_layout *layout, const char *root)
{
	SCOPED_ARENA(arena);
	const char *line = text_after(root, "proc/self/cgroup", layout->label, &arena);
	char *path = must(arena_copy(&arena, line ? line : "", line ? strcspn(line, "\n") : 0));
	uint64_t least = UINT64_MAX;

	for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
		*end = '\0';

		uint64_t left = left_in_group(
			layout, must(arena_printf(&arena, "%s%s%s", root, layout->mount, path)));
		least = MIN(least, left);
	}
	return least;
}

uint64_t free_memory(const char *root)
{
	uint64_t kibibytes = number_after(root, "proc/meminfo", "MemAvailable:", UINT64_MAX);
	uint64_t least = kibibytes == UINT64_MAX ? UINT64_MAX : KIB(kibibytes);

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		uint64_t left = left_in_hierarchy(&layouts[i], root);

		least = MIN(least, left);
	}
	return least;
}
