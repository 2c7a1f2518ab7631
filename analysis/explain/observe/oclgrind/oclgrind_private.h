/* What the files behind oclgrind.h share. */
#pragma once

#include "analysis/explain/observe/oclgrind/oclgrind.h"

/* If not, a run that checks races gets only the start of each buffer, and has no outputs. */
bool oclgrind_has_room_for_races(const struct launch_analysis *analysis);

/* Executes `oclgrind->part` with the run's checks, and fills in the results. */
struct execution oclgrind_execute(const struct launch_analysis *analysis,
				  struct oclgrind_run *oclgrind, const struct variation *variation,
				  enum remap_order order, uint64_t limit_ns);
/* Sets the run's reports. Returns why Oclgrind gave up, or NULL. The log is changed in place. */
const char *oclgrind_read_log(const struct launch_analysis *analysis, struct oclgrind_run *oclgrind,
			      char *log);

/* As many work-groups and checks as time and Oclgrind allow. */
struct oclgrind_run oclgrind_run_sample(const struct launch_analysis *analysis);
/* A few work-groups of `base` around `focus`, which must live as long as the analysis. */
struct oclgrind_run oclgrind_run_focused(const struct launch_analysis *analysis,
					 struct oclgrind_run base, const struct group_focus *focus);
/* As oclgrind_focus_on(), for the groups that crash or that write the value that differs most. */
const struct oclgrind_run *oclgrind_focus_on_crash(const struct launch_analysis *analysis);
const struct oclgrind_run *oclgrind_focus_on_difference(const struct launch_analysis *analysis,
							const struct difference *difference);
