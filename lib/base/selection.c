/* Parses and matches lists of launch ranges and of kernel name patterns. */
#include "lib/base/selection.h"

#include <fnmatch.h>
#include <string.h>

#include "lib/base/number.h"

static bool scan_range(const char **text, struct launch_range *range)
{
	*text += strspn(*text, " ");
	if (!number_scan(text, &range->first))
		return false;
	range->last = range->first;
	if (**text == '-') {
		++*text;
		if (!**text || **text == ',')
			range->last = UINT64_MAX;
		else if (!number_scan(text, &range->last))
			return false;
	}
	*text += strspn(*text, " ");
	return range->first <= range->last && (!**text || **text == ',');
}

int selection_add_launches(struct selection *selection, const char *list, struct arena *arena,
			   struct error *err)
{
	const char *at = list;

	do {
		struct launch_range range;

		if (!scan_range(&at, &range))
			return fail(err, "'%s' is not a list of launches such as 3,10-20", list);
		selection->ranges =
			arena_grow(arena, selection->ranges, selection->range_count, sizeof range);
		if (!selection->ranges)
			return fail_no_memory(err);
		selection->ranges[selection->range_count++] = range;
	} while (*at++);
	return 0;
}

int selection_add_kernels(struct selection *selection, const char *list, struct arena *arena,
			  struct error *err)
{
	const char *at = list;

	do {
		size_t length = strcspn(at, ",");

		if (!length)
			return fail(err, "'%s' is not a kernel name or a pattern such as 'fft_*'",
				    list);
		const char *glob = arena_copy(arena, at, length);
		selection->globs =
			arena_grow(arena, selection->globs, selection->glob_count, sizeof glob);
		if (!glob || !selection->globs)
			return fail_no_memory(err);
		selection->globs[selection->glob_count++] = glob;
		at += length;
	} while (*at++);
	return 0;
}

bool selection_is_everything(const struct selection *selection)
{
	return !selection->range_count && !selection->glob_count;
}

bool selection_has_launch(const struct selection *selection, uint64_t launch)
{
	return selection_next_launch(selection, launch) == launch;
}

bool selection_has_kernel(const struct selection *selection, const char *kernel)
{
	for (size_t i = 0; i < selection->glob_count; i++)
		if (fnmatch(selection->globs[i], kernel, 0) == 0)
			return true;
	return !selection->glob_count;
}

uint64_t selection_next_launch(const struct selection *selection, uint64_t launch)
{
	uint64_t next = selection->range_count ? UINT64_MAX : launch;

	for (size_t i = 0; i < selection->range_count; i++)
		if (launch <= selection->ranges[i].last)
			next = MIN(next, MAX(launch, selection->ranges[i].first));
	return next;
}
