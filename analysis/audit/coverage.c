#include "analysis/audit/coverage.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/audit/hidden_flags.h"
#include "lib/driver/describe.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "replay/runner/device/catalog.h"

/* A probe can take a second, and a capture can list any number of devices. */
#define MAX_PROBES 8

static struct level_coverage unobserved(const char *reason, struct arena *arena)
{
	return (struct level_coverage){
		false, must(arena_printf(arena, "could not be observed: %s", reason))};
}

static struct level_coverage probed(const char *flags, const char *when, struct arena *arena)
{
	return (struct level_coverage){true,
				       must(arena_printf(arena, "a probe build %s found %s", when,
							 *flags ? flags : "no hidden maths flag"))};
}

static bool is_recording_machine(const struct run *run)
{
	SCOPED_ARENA(arena);
	struct run here = {0};

	must_succeed(describe_process(&here, &arena));
	return run->host && strcmp(run->host, here.host) == 0;
}

static struct level_coverage probe_now(struct audit *audit, const struct device *device,
				       struct audit_options options, struct arena *arena)
{
	struct error err;

	if (!options.may_probe)
		return unobserved("the driver was not probed; 'cldiverge audit' may do that",
				  arena);
	if (!is_recording_machine(&audit->run))
		return unobserved(
			"the driver was not probed, which only an audit on the machine of "
			"the recording can make up for",
			arena);

	struct icds icds = options.icd ? icds_from(options.icd, arena) : icds_find(arena);
	const char *flags = hidden_flags_probe(icds, device, arena, &err);
	if (!flags)
		return unobserved(must(arena_printf(arena, "%s%s", err.text,
						    options.icd ? "" : "; --icd names a driver")),
				  arena);
	must_succeed(detection_add(&audit->run, DETECTED_PROBED_FLAGS,
				   must(arena_printf(arena, "%" PRIu64 " %s", device->id, flags)),
				   arena));
	return probed(flags, "made now, not during the recording,", arena);
}

void coverage_of_driver(struct audit *audit, struct audit_options options, struct arena *arena)
{
	struct level_coverage *all = &audit->levels[LEVEL_DRIVER];
	size_t probes = 0;

	*all = (struct level_coverage){true, "no device was used"};
	for (size_t i = 0; i < audit->device_count; i++) {
		const struct device *device = audit->devices[i];
		const char *flags =
			detection_for_id(&audit->run, DETECTED_PROBED_FLAGS, device->id);
		struct level_coverage own = {true, hidden_flags_ruled_out(device)};

		if (flags)
			own = probed(flags, "at the end of the recording", arena);
		else if (!own.text && probes++ < MAX_PROBES)
			own = probe_now(audit, device, options, arena);
		else if (!own.text)
			own = unobserved("there are too many devices to probe", arena);

		/* Of several devices, an unobserved one is reported, or else one with flags. */
		flags = detection_for_id(&audit->run, DETECTED_PROBED_FLAGS, device->id);
		if (!i || (all->observed && (!own.observed || (flags && *flags))))
			*all = own;
	}
}

/* Without the shim's layer, only the driver reports the flags, and it is not reliable for links. */
static bool has_unwatched_link(const struct audit *audit)
{
	for (size_t i = 0; i < audit->build_count; i++)
		if (audit->builds[i].build->step == STEP_LINK && !audit->builds[i].build->passed)
			return true;
	return false;
}

static struct level_coverage coverage_of_tools(const struct audit *audit, enum modifier_level level,
					       struct arena *arena)
{
	static const char *const advice[] = {
		[LEVEL_LIBRARY] = "compare with a baseline that was recorded without it",
		[LEVEL_LAYER] = "use 'cldiverge record', or compare with a baseline",
	};
	const char *in_front = modifier_in_front(&audit->run, level, arena).name;
	const char *present = modifiers_present(&audit->run, level, arena);

	if (in_front)
		return unobserved(must(arena_printf(arena, "%s had the calls before cldiverge; %s",
						    in_front, advice[level])),
				  arena);
	if (present && has_unwatched_link(audit))
		return unobserved(must(arena_printf(arena,
						    "what %s did to links, since cldiverge was not "
						    "loaded as a layer",
						    present)),
				  arena);
	if (!present && level == LEVEL_LIBRARY && is_under_oclgrind_launcher(&audit->run))
		present = "the oclgrind launcher, which brings its own driver";
	return (struct level_coverage){true, present ? present : "none"};
}

static const char *flag_variables_set(const struct audit *audit, struct arena *arena)
{
	const char *names = NULL;

	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *value = run_variable(&audit->run, variable->name);
		bool applies = false;

		for (size_t i = 0; !applies && i < audit->device_count; i++)
			applies = flag_variable_options_for(variable, audit->devices[i], value);
		if (applies)
			names = names ? must(arena_printf(arena, "%s and %s", names,
							  variable->name))
				      : variable->name;
	}
	return names ? names : "none that is known to add flags";
}

void coverage_of_process(struct audit *audit, struct arena *arena)
{
	audit->levels[LEVEL_LIBRARY] = coverage_of_tools(audit, LEVEL_LIBRARY, arena);
	audit->levels[LEVEL_LAYER] = coverage_of_tools(audit, LEVEL_LAYER, arena);
	audit->levels[LEVEL_VARIABLE] =
		(struct level_coverage){true, flag_variables_set(audit, arena)};
}
