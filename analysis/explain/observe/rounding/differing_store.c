/* Gives a line to a difference whose operation no trace can tell. */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"

void observe_differing_store(const struct launch_analysis *analysis,
			     struct differing_store_fact *fact)
{
	if (!analysis->difference)
		return;
	fact->fact.location = oclgrind_locate_access(
		analysis, analysis->difference->typed_arg.access, REPORT_BAD_WRITE, 0, UINT64_MAX);
	if (fact->fact.location.line)
		fact->fact.answer = ANSWER_YES;
}
