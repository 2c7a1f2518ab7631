/* Decimal numbers and binary sizes, independent of strtol() and of errno. */
#include "lib/base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char units[] = "KMGT";

bool number_scan(const char **text, uint64_t *value)
{
	const char *at = *text;

	for (*value = 0; *at >= '0' && *at <= '9'; at++)
		if (__builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *at - '0', value))
			return false;
	if (at == *text)
		return false;
	*text = at;
	return true;
}

bool number_parse(const char *text, uint64_t *value)
{
	return number_scan(&text, value) && !*text;
}

bool number_parse_size(const char *text, uint64_t *bytes)
{
	if (!number_scan(&text, bytes))
		return false;
	if (!*text)
		return true;

	const char *unit = strchr(units, toupper((unsigned char)*text++));
	if (!unit || (*text && strcmp(text, "B") != 0 && strcmp(text, "iB") != 0))
		return false;
	return !__builtin_mul_overflow(*bytes, UINT64_C(1) << 10 * (unit - units + 1), bytes);
}

struct number_text number_grouped(uint64_t value)
{
	struct number_text result = {0};
	char digits[24], *out = result.text;
	int length = snprintf(digits, sizeof digits, "%" PRIu64, value);

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return result;
}

struct number_text number_size(uint64_t bytes)
{
	struct number_text result;
	const char *unit = units;
	double scaled = (double)bytes / 1024;

	for (; scaled >= 1024 && unit[1]; unit++)
		scaled /= 1024;
	int decimals = scaled < 100 && scaled != (double)(uint64_t)scaled ? 1 : 0;
	if (bytes < 1024)
		snprintf(result.text, sizeof result.text, "%" PRIu64 " B", bytes);
	else
		snprintf(result.text, sizeof result.text, "%.*f %ciB", decimals, scaled, *unit);
	return result;
}

int compare_uint64(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}
