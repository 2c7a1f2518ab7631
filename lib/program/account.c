#include "lib/program/account.h"

#include <string.h>

#include "lib/base/must.h"
#include "lib/driver/process.h"
#include "lib/program/drivers.h"
#include "lib/program/flag_order.h"
#include "lib/program/reported.h"
#include "lib/program/sources.h"

struct ledger {
	const struct run *run;
	const struct device *device;
	const struct build *build;
	struct account account;
	struct arena *arena;
};

struct flags flags_of(const char *options, struct arena *arena)
{
	struct flags flags = {0};

	must_succeed(flags_parse(&flags, options, arena));
	return flags;
}

struct flags flags_beyond(struct flags flags, struct flags others, struct arena *arena)
{
	bool *matched = must(arena_alloc(arena, others.count + 1, sizeof *matched));
	struct flags beyond = {0};
	size_t first_free = 0;

	for (size_t i = 0; i < flags.count; i++) {
		size_t at = first_free;

		while (at < others.count &&
		       (matched[at] || !flag_equal(&flags.items[i], &others.items[at])))
			at++;
		if (at < others.count)
			matched[at] = true;
		else
			must_succeed(flags_append(&beyond, flags.items[i], arena));
		while (matched[first_free])
			first_free++;
	}
	return beyond;
}

struct flag_change *flag_changes_add(struct flag_changes *changes, struct flag flag,
				     struct agent by, struct arena *arena)
{
	struct flag_change *change = APPEND(arena, changes->items, changes->count);

	*change = (struct flag_change){flag, .by = by};
	return change;
}

static void inject(struct ledger *ledger, struct flags flags, struct agent by)
{
	for (size_t i = 0; i < flags.count; i++) {
		flag_changes_add(&ledger->account.injected, flags.items[i], by, ledger->arena);
		must_succeed(
			flags_append(&ledger->account.effective, flags.items[i], ledger->arena));
	}
}

static const char *intercept_variable(const struct ledger *ledger)
{
	return ledger->build->step == STEP_LINK ? "CLI_AppendLinkOptions"
						: "CLI_AppendBuildOptions";
}

/* NULL unless the Intercept Layer is there, and has been told to append something. */
static const char *intercept_options(const struct ledger *ledger)
{
	const char *options = run_variable(ledger->run, intercept_variable(ledger));

	return options && *options && sighting_exists(ledger->run, SIGHTING_INTERCEPT_LAYER, NULL)
		       ? options
		       : NULL;
}

static struct agent intercept_agent(const struct ledger *ledger)
{
	return (struct agent){LEVEL_LIBRARY,
			      must(arena_printf(ledger->arena, INTERCEPT_LAYER " (%s)",
						intercept_variable(ledger)))};
}

/* A tool in the process if one was seen, else `fallback`. */
static struct agent tool_behind(const struct ledger *ledger, const struct flag *flag,
				struct agent fallback)
{
	struct flags appended = flags_of(intercept_options(ledger), ledger->arena);

	if (flags_contain(&appended, flag))
		return intercept_agent(ledger);

	struct agent agent =
		agent_in_process(ledger->run, SIGHTING_TAKES_OPTIONS, flag->text, ledger->arena);
	return agent.name ? agent : fallback;
}

static void blame_tools(struct ledger *ledger, struct flag_changes *changes, struct flags flags,
			struct agent fallback)
{
	for (size_t i = 0; i < flags.count; i++)
		flag_changes_add(changes, flags.items[i],
				 tool_behind(ledger, &flags.items[i], fallback), ledger->arena);
}

/* An application that opens its loader by name gets the Intercept Layer ahead of the shim. */
static void split_off_intercept_options(struct ledger *ledger)
{
	size_t cursor = 0;
	const char *path = sighting_next(ledger->run, SIGHTING_INTERCEPT_LAYER, &cursor);
	struct flags *requested = &ledger->account.requested;
	struct flags appended = flags_of(intercept_options(ledger), ledger->arena);
	const char *passed = ledger->build->passed;

	if (!path || !sighting_exists(ledger->run, SIGHTING_IN_FRONT, path) || !appended.count ||
	    appended.count > requested->count ||
	    (passed &&
	     flags_beyond(flags_of(passed, ledger->arena), *requested, ledger->arena).count >=
		     appended.count))
		return;
	for (size_t i = 0, first = requested->count - appended.count; i < appended.count; i++)
		if (!flag_equal(&requested->items[first + i], &appended.items[i]))
			return;
	requested->count -= appended.count;
}

/* A flag that a tool repeats changes the order too, but is already listed as added. */
static void blame_reordering(struct ledger *ledger, struct agent fallback)
{
	struct account *account = &ledger->account;
	struct flags moved = flags_reordered(account->effective, account->requested, ledger->arena);

	for (size_t i = 0; i < account->injected.count; i++)
		if (flags_contain(&moved, &account->injected.items[i].flag))
			return;
	for (size_t i = 0; i < moved.count; i++)
		flag_changes_add(&account->injected, moved.items[i],
				 tool_behind(ledger, &moved.items[i], fallback), ledger->arena)
			->is_moved = true;
}

static void follow_to_layer(struct ledger *ledger)
{
	static const struct agent unseen = {LEVEL_UNKNOWN, "a library or layer in the process"};
	const struct build *build = ledger->build;
	struct account *account = &ledger->account;
	struct arena *arena = ledger->arena;

	account->requested = flags_of(build->requested, arena);
	account->effective = flags_of(build->passed ? build->passed : build->requested, arena);
	split_off_intercept_options(ledger);
	blame_tools(ledger, &account->injected,
		    flags_beyond(account->effective, account->requested, arena), unseen);
	blame_tools(ledger, &account->removed,
		    flags_beyond(account->requested, account->effective, arena), unseen);
	blame_reordering(ledger, unseen);
}

static void add_variables(struct ledger *ledger)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *options = flag_variable_adds(variable, ledger->device,
							 run_variable(ledger->run, variable->name));
		struct agent by = {LEVEL_VARIABLE, variable->name};

		if (!options || !(variable->steps & 1u << ledger->build->step))
			continue;
		if (is_under_oclgrind_launcher(ledger->run))
			by.name = must(arena_printf(ledger->arena,
						    "%s (the oclgrind launcher's --build-options)",
						    by.name));
		inject(ledger, flags_of(options, ledger->arena), by);
	}
}

/* Without the shim's layer, only the driver's report shows what tools did. */
static void compare_report(struct ledger *ledger)
{
	struct account *account = &ledger->account;
	struct arena *arena = ledger->arena;
	struct report_gap gap =
		report_gap(ledger->device, ledger->build, account->effective, arena);
	struct agent below = agent_below(ledger->run, arena);
	bool passed_unseen = !ledger->build->passed;

	for (size_t i = 0; i < gap.extra.count; i++)
		inject(ledger, (struct flags){&gap.extra.items[i], 1},
		       passed_unseen ? tool_behind(ledger, &gap.extra.items[i], below) : below);

	/* Drivers leave out flags of their own accord, so this needs a suspect. */
	struct agent by = passed_unseen
				  ? agent_in_process(ledger->run, SIGHTING_TAKES_OPTIONS, "", arena)
				  : below;
	struct flags lost = {0};
	if (!by.name || by.level == LEVEL_DRIVER)
		return;
	for (size_t i = 0; i < gap.missing.count; i++) {
		if (!flags_contain(&account->requested, &gap.missing.items[i]))
			continue;
		flag_changes_add(&account->removed, gap.missing.items[i], by, arena);
		must_succeed(flags_append(&lost, gap.missing.items[i], arena));
	}
	account->effective = flags_beyond(account->effective, lost, arena);
}

/* The probe runs without the variables, and a variable overrides the driver's own files. */
static void add_probed(struct ledger *ledger)
{
	struct flags found = flags_of(
		sighting_numbered(ledger->run, SIGHTING_PROBE, ledger->device->id), ledger->arena);

	for (size_t i = 0; i < found.count; i++) {
		const struct flag_variable *variable = flag_switch(ledger->device, &found.items[i]);
		struct agent by = {LEVEL_DRIVER, "a setting that the driver does not report"};

		if (variable && run_variable(ledger->run, variable->name))
			continue;
		if (variable)
			by.name = must(arena_printf(ledger->arena, "%s (such as %s in its %s)",
						    by.name, variable->name, variable->file));
		inject(ledger, (struct flags){&found.items[i], 1}, by);
	}
}

static bool comes_from_variable(const struct account *account, const struct flag *flag)
{
	for (size_t i = 0; i < account->injected.count; i++)
		if (account->injected.items[i].by.level == LEVEL_VARIABLE &&
		    flag_equal(&account->injected.items[i].flag, flag))
			return true;
	return false;
}

static bool is_discarded(const struct ledger *ledger, const struct flag *flag)
{
	enum flag_fate fate = flag_fate(ledger->device, flag);

	return fate == FATE_DISCARDED ||
	       (fate == FATE_ONLY_BY_VARIABLE && !comes_from_variable(&ledger->account, flag));
}

static void drop_ignored(struct ledger *ledger)
{
	struct account *account = &ledger->account;
	struct agent by = {LEVEL_DRIVER, ledger->device->platform};
	struct flags kept = {0};

	for (size_t i = 0; i < account->injected.count; i++)
		account->injected.items[i].is_ignored =
			is_discarded(ledger, &account->injected.items[i].flag);
	for (size_t i = 0; i < account->effective.count; i++) {
		const struct flag *flag = &account->effective.items[i];

		if (!is_discarded(ledger, flag))
			must_succeed(flags_append(&kept, *flag, ledger->arena));
		else if (flags_contain(&account->requested, flag))
			flag_changes_add(&account->removed, *flag, by, ledger->arena)->is_ignored =
				true;
	}
	account->effective = kept;
}

static bool define_same_macro(const struct flag *a, const struct flag *b)
{
	if (strcmp(a->name, "-D") != 0 || strcmp(b->name, "-D") != 0 || !a->value || !b->value)
		return false;

	size_t length = strcspn(a->value, "=(");
	return length == strcspn(b->value, "=(") && strncmp(a->value, b->value, length) == 0;
}

static void find_requested(const struct account *account, struct flag_change *change)
{
	for (size_t i = 0; i < account->requested.count; i++) {
		const struct flag *own = &account->requested.items[i];

		if (flag_equal(own, &change->flag) || define_same_macro(own, &change->flag))
			change->requested = own;
	}
}

struct account build_account(const struct run *run, const struct device *device,
			     const struct build *build, struct arena *arena)
{
	struct ledger ledger = {run, device, build, .arena = arena};

	follow_to_layer(&ledger);
	add_variables(&ledger);
	/* For a link or a binary, drivers report the flags of earlier steps as well. */
	if (build->form == FORM_SOURCE || build->form == FORM_IL) {
		compare_report(&ledger);
		add_probed(&ledger);
		drop_ignored(&ledger);
	}
	for (size_t i = 0; i < ledger.account.injected.count; i++)
		find_requested(&ledger.account, &ledger.account.injected.items[i]);
	return ledger.account;
}
