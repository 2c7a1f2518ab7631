/* Wraps lib/base/flags.h in must(), and subtracts one list from another. */
#include "lib/program/flag_list.h"

#include "lib/util/util.h"

struct flags flags_of(const char *options, struct arena *arena)
{
	struct flags flags = {0};

	must_succeed(flags_parse(&flags, options, arena));
	return flags;
}

void flags_push(struct flags *flags, struct flag flag, struct arena *arena)
{
	must_succeed(flags_append(flags, flag, arena));
}

struct flags flags_subtract(struct flags flags, struct flags others, struct arena *arena)
{
	bool *matched = must(arena_alloc(arena, others.count + 1, sizeof *matched));
	struct flags remaining = {0};
	size_t first_unmatched = 0;

	for (size_t i = 0; i < flags.count; i++) {
		size_t at = first_unmatched;

		while (at < others.count &&
		       (matched[at] || !flag_equal(&flags.items[i], &others.items[at])))
			at++;
		if (at < others.count)
			matched[at] = true;
		else
			flags_push(&remaining, flags.items[i], arena);
		while (matched[first_unmatched])
			first_unmatched++;
	}
	return remaining;
}
