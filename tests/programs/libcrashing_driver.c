/* An OpenCL driver that crashes when it is asked for its platforms. */
/* link: */
#include <stdlib.h>

#include "lib/driver/driver.h"

cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	abort();
}
