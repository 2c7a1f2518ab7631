#include "analysis/explain/facts/rounding.h"

#include <string.h>

#include "lib/util/util.h"

static bool is_approximation(const char *name)
{
	static const char *const prefixes[] = {"native_", "half_", "fast_"};

	for (size_t i = 0; name && i < COUNT_OF(prefixes); i++)
		if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	return false;
}

enum freedom freedom_at(const struct traced_operation *operation)
{
	switch (operation->class) {
	case OPERATION_REGROUPED:
		return FREEDOM_RELAXING_FLAGS;
	case OPERATION_DENORMAL:
		return FREEDOM_DENORMALS;
	case OPERATION_CONTRACTION:
		return FREEDOM_CONTRACTION;
	case OPERATION_ACCURACY:
		return is_approximation(operation->name) ? FREEDOM_APPROXIMATIONS
							 : FREEDOM_ACCURACY;
	default:
		return FREEDOMS;
	}
}
