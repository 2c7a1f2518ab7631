/* A loader layer that changes builds and queues. */
/* link: -lc */
#include "lib/base/base.h"
#include "tests/programs/support/layer.h"

static cl_icd_dispatch below, own;

#define MEDDLER "LAYER"
#define NEXT(name) below.name

#include "tests/programs/support/meddling.h"

#define INSTALL(name, function) own.name = function;

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	*count_out = MIN(count, sizeof below / sizeof(void *));
	memcpy(&below, next, *count_out * sizeof(void *));
	own = below;
	MEDDLED(INSTALL)
	*table = &own;
	return CL_SUCCESS;
}
