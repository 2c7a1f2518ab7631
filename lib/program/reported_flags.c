/* Most drivers report the options as they got them. PoCL translates, drops and adds flags. */
#include "lib/program/reported_flags.h"

#include <string.h>

#include "lib/program/flag_list.h"
#include "lib/program/quirks.h"

/* PoCL reports the flags that it hands to Clang, in Clang's spelling. */
static const struct {
	const char *clang, *opencl;
} translations[] = {
	{"-fdenormal-fp-math=positive-zero", "-cl-denorms-are-zero"},
	{"-debug-info-kind=limited", "-g"},
};

/* PoCL reports each of these flags if and only if it got that flag. Others prove nothing. */
static const char reliably_reported[] =
	"-D -I -g -w -Werror -cl-opt-disable -cl-fast-relaxed-math -cl-mad-enable "
	"-cl-no-signed-zeros -cl-finite-math-only -cl-unsafe-math-optimizations "
	"-cl-single-precision-constant -cl-fp32-correctly-rounded-divide-sqrt -cl-denorms-are-zero";

static struct flag translated(struct flag flag)
{
	for (size_t i = 0; i < COUNT_OF(translations); i++)
		if (strcmp(flag.name, translations[i].clang) == 0)
			flag.text = flag.name = translations[i].opencl;
	return flag;
}

static bool is_quoted(const struct flag *flag)
{
	return strpbrk(flag->text, "\"'\\");
}

/* Whether `flag` may be a known flag with quotes that PoCL has respaced, or a piece of one. */
static bool is_mangled(const struct flag *flag, struct flags known)
{
	size_t stem = flag->value && strcmp(flag->name, "-D") == 0 ? strcspn(flag->value, "=") : 0;

	for (const struct flag *at = known.items; at && at < known.items + known.count; at++)
		if (is_quoted(at) &&
		    (strstr(at->text, flag->text) ||
		     (flag->value && at->value && strcmp(at->name, flag->name) == 0 &&
		      strncmp(at->value, flag->value, stem) == 0)))
			return true;
	return false;
}

static bool is_added_flag_on_pocl(const struct flag *flag, struct flags known)
{
	return (has_word(reliably_reported, flag->name) ||
		strncmp(flag->name, "-cl-", strlen("-cl-")) == 0) &&
	       !is_mangled(flag, known);
}

struct reported_flags_diff reported_flags_diff(const struct device *device,
					       const struct build *build, struct flags known,
					       struct arena *arena)
{
	bool is_pocl = device_is_from(device, PLATFORM_POCL);
	struct flags reported = flags_of(build->reported, arena);
	struct reported_flags_diff diff = {0};

	for (size_t i = 0; is_pocl && i < reported.count; i++)
		reported.items[i] = translated(reported.items[i]);

	struct flags extra = flags_subtract(reported, known, arena);
	for (const struct flag *at = extra.items; at && at < extra.items + extra.count; at++)
		if (!flags_contain(&known, at) && !flags_contain(&diff.extra, at) &&
		    (!is_pocl || is_added_flag_on_pocl(at, known)))
			flags_push(&diff.extra, *at, arena);

	/* After a failed build the report may be empty. */
	if (build->status || !build->reported)
		return diff;

	struct flags missing = flags_subtract(known, reported, arena);
	for (const struct flag *at = missing.items; at && at < missing.items + missing.count; at++)
		if (!flags_contain(&reported, at) &&
		    (!is_pocl || (has_word(reliably_reported, at->name) && !is_quoted(at))))
			flags_push(&diff.missing, *at, arena);
	return diff;
}
