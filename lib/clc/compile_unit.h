/* One build of a program, with all that is needed to read its source as a given compiler would. */
#pragma once

#include "lib/program/build_source.h"

struct compile_unit {
	/* Supplies the headers and the included files. */
	const struct build *build;
	enum build_form form;
	struct bytes code;
	struct flags flags;
	const struct device *device;
	/* The library of the device's driver, or NULL if it is not known. */
	const char *library;

	/* The remaining members are set only for a build that is replayed. */

	/* The code, the flags or the device are not the recorded ones. */
	bool is_changed;
	/* The units that a link takes as its inputs. */
	const struct compile_unit **objects;
	size_t object_count;
};

static inline struct compile_unit compile_unit_as_recorded(const struct run *run,
							   const struct device *device,
							   const struct build *build,
							   struct arena *arena)
{
	return (struct compile_unit){
		.build = build,
		.form = build->form,
		.code = build_source(build),
		.flags = build_flags(run, device, build, arena),
		.device = device,
	};
}
