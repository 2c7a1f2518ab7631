/* Formats a message into a copy first, since the arguments may point into the old message. */
#include "lib/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *err, const char *format, ...)
{
	struct error next;
	va_list args;

	va_start(args, format);
	vsnprintf(next.text, sizeof next.text, format, args);
	va_end(args);
	*err = next;
}
