#include "analysis/diff/compare_failed_calls.h"

static bool is_same_failure(const struct failed_call *a, const struct failed_call *b)
{
	return may_have_lost_work(a->recovery) == may_have_lost_work(b->recovery) &&
	       strcmp(a->call, b->call) == 0 &&
	       strcmp(a->kernel ? a->kernel : "", b->kernel ? b->kernel : "") == 0;
}

static bool has_failure(struct failed_calls calls, const struct failed_call *call)
{
	for (size_t i = 0; i < calls.count; i++)
		if (is_same_failure(&calls.items[i], call))
			return true;
	return false;
}

static bool has_unshared_failure(const struct reader *reader, const struct reader *other)
{
	struct failed_calls calls = reader_failed_calls(reader);

	if (!reader_failed_calls(other).is_known)
		return false;
	for (size_t i = 0; i < calls.count; i++)
		if (may_have_lost_work(calls.items[i].recovery) &&
		    !has_failure(reader_failed_calls(other), &calls.items[i]))
			return true;
	return false;
}

bool failed_calls_differ(const struct reader *first, const struct reader *second)
{
	return has_unshared_failure(first, second) || has_unshared_failure(second, first);
}
