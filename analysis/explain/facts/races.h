/*
 * Facts about races, barriers and the order of the work-items. Unless a question says otherwise,
 * its variant is the enum oclgrind_scope of the run whose reports it follows up.
 */
#pragma once

#include "analysis/explain/facts/oclgrind.h"

enum order_build {
	/* Relaxing flags are dropped, since with them a place in a vector loop can decide rounding.
	 */
	ORDER_STRICT,
	ORDER_UNOPTIMISED,
};

/*
 * Does the result on the check side change if the work-items run in another order? The variant is
 * an enum order_build.
 */
#define DEVICE_ORDER_FIELDS \
	/* The sides differ grossly in something that stayed the same in each order. */ \
	FIELD(bool, misses_difference)

struct device_order_fact {
	struct fact fact;
	DEVICE_ORDER_FIELDS
};

#define RACES_QUESTIONS(X) X(DEVICE_ORDER, device_order, ABOUT_LAUNCH, COST_BUILDS)
#define RACES_STRUCTS(X)
