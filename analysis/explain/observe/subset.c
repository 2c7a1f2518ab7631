/* Tries to drop whole halves before single members, since each test costs a build. */
#include "analysis/explain/observe/subset.h"

#include "lib/base/arena.h"
#include "lib/util/util.h"

struct subset_search {
	bool *chosen;
	size_t left;
	bool (*passes)(void *context, const bool *chosen);
	void *context;
};

/* Drops all these members if the test still passes, and otherwise tries each half. */
static void drop_unneeded(struct subset_search *search, const size_t *members, size_t count)
{
	if (count < search->left) {
		for (size_t i = 0; i < count; i++)
			search->chosen[members[i]] = false;
		if (search->passes(search->context, search->chosen)) {
			search->left -= count;
			return;
		}
		for (size_t i = 0; i < count; i++)
			search->chosen[members[i]] = true;
	}
	if (count > 1) {
		drop_unneeded(search, members + count / 2, count - count / 2);
		drop_unneeded(search, members, count / 2);
	}
}

void subset_minimise(bool *chosen, size_t count, bool (*passes)(void *context, const bool *chosen),
		     void *context)
{
	SCOPED_ARENA(arena);
	size_t *members = must(arena_alloc(&arena, count, sizeof *members));
	struct subset_search search = {chosen, 0, passes, context};

	for (size_t i = 0; i < count; i++)
		if (chosen[i])
			members[search.left++] = i;
	drop_unneeded(&search, members, search.left);
}
