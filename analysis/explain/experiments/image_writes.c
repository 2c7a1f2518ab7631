/*
 * Oclgrind does not check a pixel's coordinates, so a write beyond the end of a row lands in the
 * next one and looks like a race. It is told from one by leaving such writes out.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/simulation.h"

#define GUARDED(function) \
	"#define " function \
	"(image, at, pixel) (all((at) >= 0 && (at) < get_image_dim(image)) ? " function \
	"(image, at, pixel) : (void)0)\n"

static const struct variation guarded = {.preamble = GUARDED("write_imagef") GUARDED("write_imagei")
						 GUARDED("write_imageui")};

static bool is_about_pixels(const struct report *report)
{
	return report && report->sites->instruction &&
	       strstr(report->sites->instruction, "write_image");
}

static const struct report *find_stray_pixel(const struct simulation *simulation)
{
	const struct report *write =
		simulation_find(simulation, REPORT_BAD_WRITE, REPORT_BAD_WRITE);
	const struct report *race =
		simulation_find(simulation, REPORT_WRITE_WRITE_RACE, REPORT_WRITE_WRITE_RACE);

	return is_about_pixels(write) ? write : is_about_pixels(race) ? race : NULL;
}

void try_image_writes(struct inquiry *inquiry)
{
	const struct report *report = find_stray_pixel(inquiry_simulation(inquiry));

	if (!report)
		return;

	struct simulation inside = simulate_again(inquiry, &guarded);
	if (inside.obstacle || find_stray_pixel(&inside))
		return;

	struct finding *finding = (inquiry_has_symptom(inquiry) ? conclude : conclude_latent)(
		inquiry, CAUSE_OUT_OF_BOUNDS,
		"The kernel writes pixels outside an image. Many devices drop them, but OpenCL "
		"leaves that undefined.");
	finding->place = report_place(inquiry, report->sites);
	testify(inquiry, finding, "Oclgrind's reports go when those writes are left out");
	finding->remedy.text = "Test the coordinates against get_image_dim() first.";
	inside.preamble = guarded.preamble;
	inquiry->simulation = must(arena_copy(&inquiry->scratch, &inside, sizeof inside));
}
