/*
 * Finds writes outside an image. Oclgrind does not check a pixel's coordinates, so a write beyond
 * the end of a row lands in the next row and looks like a race. If the report goes when such writes
 * are left out, it was no race.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/oclgrind.h"

#define GUARDED(function) \
	"#define " function \
	"(image, at, pixel) (all((at) >= 0 && (at) < get_image_dim(image)) ? " function \
	"(image, at, pixel) : (void)0)\n"

static const struct variation guarded = {.preamble = GUARDED("write_imagef") GUARDED("write_imagei")
						 GUARDED("write_imageui")};

static bool is_about_pixels(const struct oclgrind_report *report)
{
	return report && report->entities->instruction &&
	       strstr(report->entities->instruction, "write_image");
}

static const struct oclgrind_report *find_stray_pixel(const struct oclgrind_run *oclgrind)
{
	const struct oclgrind_report *write =
		oclgrind_find_report(oclgrind, REPORT_BAD_WRITE, REPORT_BAD_WRITE);
	const struct oclgrind_report *race =
		oclgrind_find_report(oclgrind, REPORT_WRITE_WRITE_RACE, REPORT_WRITE_WRITE_RACE);

	return is_about_pixels(write) ? write : is_about_pixels(race) ? race : NULL;
}

void try_image_writes(const struct launch_analysis *analysis)
{
	const struct oclgrind_report *report = find_stray_pixel(analysis_oclgrind_run(analysis));

	if (!report)
		return;

	struct oclgrind_run inside = oclgrind_rerun(analysis, &guarded);
	if (inside.reason || find_stray_pixel(&inside))
		return;

	struct finding *finding = (analysis_has_symptom(analysis) ? add_finding
								  : add_latent_finding)(
		analysis, CAUSE_OUT_OF_BOUNDS,
		"The kernel writes pixels outside an image. Many devices drop them, but OpenCL "
		"leaves that undefined.");
	finding->location = oclgrind_entity_location(analysis, report->entities);
	add_evidence(analysis, finding, "Oclgrind's reports go when those writes are left out");
	finding->remedy.text = "Test the coordinates against get_image_dim() first.";
	inside.preamble = guarded.preamble;
	analysis->shared->oclgrind = must(arena_copy(analysis->scratch, &inside, sizeof inside));
}
