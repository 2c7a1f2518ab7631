/* The table of known flags. */
#include "lib/program/flag_meaning.h"

#include <fnmatch.h>

#include "lib/util/util.h"

const char *const flag_effect_names[] = {"none", "code", "arithmetic", "source", "unknown"};

/* The first match counts. */
static const struct flag_meaning meanings[] = {
	/* The flags of the OpenCL specification. */
	{"-cl-fast-relaxed-math", EFFECT_ARITHMETIC,
	 "allows coarse maths and reordering, and assumes no NaN or infinity",
	 "-cl-finite-math-only -cl-unsafe-math-optimizations"},
	{"-cl-unsafe-math-optimizations", EFFECT_ARITHMETIC,
	 "allows reordered sums, division by reciprocal and coarser maths functions",
	 "-cl-no-signed-zeros -cl-mad-enable -cl-denorms-are-zero"},
	{"-cl-finite-math-only", EFFECT_ARITHMETIC,
	 "assumes no NaN or infinity, so tests for them may vanish", NULL},
	{"-cl-no-signed-zeros", EFFECT_ARITHMETIC, "lets -0 and +0 be mixed up", NULL},
	{"-cl-mad-enable", EFFECT_ARITHMETIC, "lets a*b+c become a less accurate mad", NULL},
	{"-cl-denorms-are-zero", EFFECT_ARITHMETIC, "may flush denormal numbers to zero", NULL},
	{"-cl-single-precision-constant", EFFECT_ARITHMETIC,
	 "makes double constants such as 0.1 floats", NULL},
	{"-cl-fp32-correctly-rounded-divide-sqrt", EFFECT_ARITHMETIC,
	 "makes float division and sqrt correctly rounded", NULL},
	{"-cl-opt-disable", EFFECT_CODE,
	 "turns off optimisation: rounding may shift, and latent bugs show or hide", NULL},
	{"-cl-strict-aliasing", EFFECT_CODE, "assumes that pointers of different types never alias",
	 NULL},
	{"-cl-uniform-work-group-size", EFFECT_CODE,
	 "assumes that the work-group size divides the global size", NULL},
	{"-cl-no-subgroup-ifp", EFFECT_CODE, "lets one sub-group hold up another", NULL},
	{"-g", EFFECT_CODE, "adds debug information; some compilers then optimise less", NULL},
	{"-cl-std=*", EFFECT_SOURCE, "chooses the language version, and with it built-in macros",
	 NULL},
	{"-D", EFFECT_SOURCE, "defines a macro that the source may use", NULL},
	{"-U", EFFECT_SOURCE, "undefines a macro that the source may use", NULL},
	{"-I", EFFECT_SOURCE, "adds a folder in which #include may find other files", NULL},
	{"-cl-kernel-arg-info", EFFECT_NONE, "keeps argument names; no effect on results", NULL},
	{"-w", EFFECT_NONE, "hides warnings; no effect on results", NULL},
	{"-Werror", EFFECT_NONE, "makes warnings fail the build; no effect on results", NULL},
	{"-create-library", EFFECT_NONE, "links a library; no effect on results", NULL},
	{"-enable-link-options", EFFECT_CODE, "lets a later link's maths flags reach this library",
	 NULL},

	/* Clang's flags, which many drivers pass on. */
	{"-O0", EFFECT_CODE,
	 "turns off optimisation: rounding may shift, and latent bugs show or hide", NULL},
	{"-O[1-5sz]", EFFECT_CODE, "sets the level of optimisation: rounding may shift", NULL},
	{"-ffast-math", EFFECT_ARITHMETIC, "allows reordering, and assumes no NaN or infinity",
	 NULL},
	{"-ffp-contract=*", EFFECT_ARITHMETIC, "decides whether a*b+c is rounded once or twice",
	 NULL},
	{"-fdenormal-fp-math*", EFFECT_ARITHMETIC, "decides whether denormal numbers become zero",
	 NULL},
	{"-gline-tables-only", EFFECT_NONE, "adds line numbers; no effect on results", NULL},
	{"-cl-ext=*", EFFECT_SOURCE, "switches extensions, and their macros, on or off", NULL},
	{"-i[sq]*", EFFECT_SOURCE, "adds a folder in which #include may find other files", NULL},
	{"-include", EFFECT_SOURCE, "puts a file's text in front of the source", NULL},
	{"-x", EFFECT_SOURCE, "chooses the input language", NULL},
	{"-W?,*", EFFECT_UNKNOWN, "passes options on to the compiler, and may change results",
	 NULL},
	{"-W*", EFFECT_NONE, "chooses warnings; no effect on results", NULL},

	/* Vendors' flags. */
	{"-cl-nv-verbose", EFFECT_NONE, "logs register use; no effect on results", NULL},
	{"-cl-nv-opt-level*", EFFECT_CODE, "sets the level of optimisation: rounding may shift",
	 NULL},
	{"-cl-nv-maxrregcount*", EFFECT_CODE, "limits registers, and so the largest work-group",
	 NULL},
	{"-nv-line-info", EFFECT_NONE, "adds line numbers; no effect on results", NULL},
	{"-s", EFFECT_NONE, "names the source file for a debugger; no effect on results", NULL},
	{"-profiling", EFFECT_NONE, "adds information for a profiler; no effect on results", NULL},
	{"-save-temps*", EFFECT_NONE, "keeps the compiler's files; no effect on results", NULL},
	{"-cl-intel-*", EFFECT_CODE, "steers Intel's code generator", NULL},

	{"*", EFFECT_UNKNOWN, "is not known to cldiverge, and may change results", NULL},
};

const struct flag_meaning *flag_meaning(const struct flag *flag)
{
	const struct flag_meaning *meaning = meanings;

	while (meaning < meanings + COUNT_OF(meanings) - 1 &&
	       fnmatch(meaning->pattern, flag->name, 0) != 0)
		meaning++;
	return meaning;
}

struct flags flag_implied(const struct flag *flag, struct arena *arena)
{
	struct flags implied = {0};

	must_succeed(flags_parse(&implied, flag_meaning(flag)->implied, arena));
	for (size_t i = 0; i < implied.count; i++)
		must_succeed(
			flags_parse(&implied, flag_meaning(&implied.items[i])->implied, arena));
	return implied;
}
