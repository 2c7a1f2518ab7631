/* Parses --budget, and divides it among the processes of a recording. */
#include "tools/explain/budget.h"

#include <stdlib.h>

#include "lib/base/clock.h"

#define MAX_BUDGET_S 1e6

int budget_parse(const char *text, uint64_t *budget_ns, struct error *err)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds > 0 && seconds <= MAX_BUDGET_S))
		return fail(err, "--budget takes a positive number of seconds, not '%s'", text);
	*budget_ns = (uint64_t)(seconds * (double)NS_PER_S);
	return 0;
}

uint64_t budget_share(uint64_t deadline_ns, size_t count)
{
	uint64_t now = clock_ns();

	return (deadline_ns > now ? (deadline_ns - now) / count : 0) + 1;
}
