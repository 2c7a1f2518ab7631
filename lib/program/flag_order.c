/* Finds the position at which each flag takes effect in two lists, and compares them by group. */
#include "lib/program/flag_order.h"

#include "lib/base/bytes.h"
#include "lib/program/flag_list.h"
#include "lib/program/flag_meaning.h"
#include "lib/store/digest.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

/* The position, from 1, at which a flag takes effect in each list. 0 if the list lacks it. */
struct positions {
	size_t in[2];
};

struct flag_group {
	/* The position in the second list of the group's latest flag in the first list. */
	size_t last;
	bool is_reordered;
};

static bool is_macro(const struct flag *flag)
{
	return flag->value && has_word("-D -U", flag->name);
}

static bool is_optimisation_level(const struct flag *flag)
{
	return strncmp(flag->name, "-O", 2) == 0 || strcmp(flag->name, "-cl-opt-disable") == 0;
}

/* The key is equal for flags that are known to set the same thing. */
static struct digest option_key(const struct flag *flag)
{
	if (is_macro(flag))
		return digest_of(flag->value, strcspn(flag->value, "=("));
	if (is_optimisation_level(flag))
		return digest_of("-O", 2);
	return digest_of(flag->name, strcspn(flag->name, "="));
}

/* Clang's -f flags override one another under different names, so they join the unknown flags. */
static struct digest group_key(const struct flag *flag)
{
	if (flag_meaning(flag)->effect == EFFECT_UNKNOWN || strncmp(flag->name, "-f", 2) == 0)
		return (struct digest){0};
	return option_key(flag);
}

bool flag_overrides(const struct flag *later, const struct flag *earlier)
{
	return !flag_equal(later, earlier) && (is_macro(later) || !later->value) &&
	       digest_equal(option_key(later), option_key(earlier));
}

static struct positions *positions_of(struct map *positions, const struct flag *flag)
{
	struct digest key = digest_of(flag->name, strlen(flag->name));

	digest_fold_text(&key, flag->value);
	return MAP_GET(positions, key, struct positions);
}

static void find_positions(struct map *positions, struct flags flags, size_t list)
{
	for (size_t i = 0; i < flags.count; i++) {
		size_t *position = &positions_of(positions, &flags.items[i])->in[list];

		/* Of a repeated path the first occurrence counts; of any other flag, the last. */
		if (!*position || !flag_takes_path(&flags.items[i]))
			*position = i + 1;
	}
}

static struct flag_group *find_group(struct map *groups, const struct flag *flag)
{
	struct digest key = group_key(flag);

	return MAP_GET(groups, key, struct flag_group);
}

static struct flags compare_order(struct flags flags, struct flags others, bool with_missing,
				  struct arena *arena)
{
	struct map positions = {0}, groups = {0};
	struct flags found = {0};

	find_positions(&positions, flags, 0);
	find_positions(&positions, others, 1);
	for (size_t i = 0; i < flags.count; i++) {
		const struct positions *position = positions_of(&positions, &flags.items[i]);
		struct flag_group *group = find_group(&groups, &flags.items[i]);

		if (position->in[0] != i + 1 || !position->in[1])
			continue;
		group->is_reordered |= position->in[1] < group->last;
		group->last = position->in[1];
	}
	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];
		const struct positions *position = positions_of(&positions, flag);

		if (position->in[0] != i + 1)
			continue;

		bool is_missing = !position->in[1];
		if ((is_missing && with_missing) ||
		    (!is_missing && find_group(&groups, flag)->is_reordered))
			flags_push(&found, *flag, arena);
	}
	map_free(&positions);
	map_free(&groups);
	return found;
}

struct flags flags_reordered(struct flags flags, struct flags others, struct arena *arena)
{
	return compare_order(flags, others, false, arena);
}

struct flags flags_differing(struct flags flags, struct flags others, struct arena *arena)
{
	return compare_order(flags, others, true, arena);
}
