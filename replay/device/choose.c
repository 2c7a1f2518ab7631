#include <ctype.h>

#include "base/must.h"
#include "base/number.h"
#include "base/opencl.h"
#include "replay/device/catalog.h"
#include "replay/device/drivers.h"

typedef bool criterion(const struct target *target, const void *wanted);

static bool has_platform_name(const struct target *target, const void *wanted)
{
	const struct device *device = &target->device;

	return strcasestr(device->platform, wanted) ||
	       (device_is_from(device, PLATFORM_POCL) && strcasestr("PoCL", wanted));
}

/*
 * A CPU device is named after the processor, whoever wrote its driver. "intel" asks for Intel's
 * driver, and must not give PoCL on an Intel processor when that driver is absent.
 */
static bool has_device_name(const struct target *target, const void *wanted)
{
	if (target->device.type & CL_DEVICE_TYPE_CPU &&
	    strcasestr("Intel(R), AMD, ARM, Apple, NVIDIA, Qualcomm", wanted))
		return false;
	return strcasestr(target->device.name, wanted);
}

/* Oclgrind claims to be of every kind. */
static bool is_of_kind(const struct target *target, const void *wanted)
{
	cl_device_type kind = strcasecmp(wanted, "gpu") == 0   ? CL_DEVICE_TYPE_GPU
			      : strcasecmp(wanted, "cpu") == 0 ? CL_DEVICE_TYPE_CPU
							       : 0;

	return (target->device.type & kind) && !device_is_from(&target->device, PLATFORM_OCLGRIND);
}

static bool is_same_platform(const struct target *target, const void *recorded)
{
	return strcmp(target->device.platform, ((const struct device *)recorded)->platform) == 0;
}

static bool is_same_model(const struct target *target, const void *recorded)
{
	return is_same_platform(target, recorded) &&
	       strcmp(target->device.name, ((const struct device *)recorded)->name) == 0;
}

bool device_is_same(const struct device *a, const struct device *b)
{
	return strcmp(a->platform, b->platform) == 0 && strcmp(a->name, b->name) == 0 &&
	       strcmp(a->driver_version, b->driver_version) == 0;
}

static bool is_same_device(const struct target *target, const void *recorded)
{
	return device_is_same(&target->device, recorded);
}

static bool is_not_spare_oclgrind(const struct target *target, const void *unused)
{
	(void)unused;
	return target->registered || !device_is_from(&target->device, PLATFORM_OCLGRIND);
}

static bool is_any(const struct target *target, const void *unused)
{
	(void)target, (void)unused;
	return true;
}

/* Returns how many match, and sets *first if any does. */
static size_t count_matches(const struct catalog *catalog, criterion *matches, const void *wanted,
			    const struct target **first)
{
	size_t count = 0;

	for (size_t i = 0; i < catalog->count; i++)
		if (matches(&catalog->targets[i], wanted) && !count++)
			*first = &catalog->targets[i];
	return count;
}

/* Ends the message in `err` with the devices that match. */
static const struct target *list_matches(const struct catalog *catalog, criterion *matches,
					 const void *wanted, struct error *err)
{
	const char *separator = "";

	if (!catalog->count)
		error_set(err, "no OpenCL device was found; see 'cldiverge devices'");
	for (size_t i = 0; i < catalog->count; i++) {
		const struct device *device = &catalog->targets[i].device;

		if (!matches(&catalog->targets[i], wanted))
			continue;
		error_set(err, "%s%s %zu = %s (%s)", err->text, separator, i, device->name,
			  device->platform);
		separator = ",";
	}
	return NULL;
}

const struct target *catalog_find(const struct catalog *catalog, const char *wanted,
				  struct error *err)
{
	static criterion *const by_precedence[] = {has_platform_name, has_device_name, is_of_kind};
	const struct target *first = NULL;
	uint64_t index;
	bool is_number = number_parse(wanted, &index);

	if (is_number && index < catalog->count)
		return &catalog->targets[index];

	/* "4090" is part of a name, whereas "5" is a mistaken index. */
	for (size_t i = 0; i < COUNT_OF(by_precedence) && !(is_number && index < 100); i++) {
		size_t count = count_matches(catalog, by_precedence[i], wanted, &first);

		if (count == 1)
			return first;
		if (count) {
			error_set(err, "device '%s' is ambiguous; it matches", wanted);
			return list_matches(catalog, by_precedence[i], wanted, err);
		}
	}
	error_set(err, "unknown device '%s'; this machine has", wanted);
	return list_matches(catalog, is_any, NULL, err);
}

static const struct icd *first_unusable(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->icds.count; i++)
		if (catalog->icds.items[i].registered && catalog->icds.items[i].problem)
			return &catalog->icds.items[i];
	return NULL;
}

const struct target *catalog_default(const struct catalog *catalog, const struct device *recorded,
				     struct error *err)
{
	const struct icd *unusable = first_unusable(catalog);
	const struct target *first = NULL;

	/* The simulator must not quietly stand in for a driver that is out of order. */
	if (count_matches(catalog, is_same_device, recorded, &first) ||
	    count_matches(catalog, is_same_model, recorded, &first) == 1 ||
	    count_matches(catalog, is_same_platform, recorded, &first) == 1 ||
	    count_matches(catalog, is_not_spare_oclgrind, NULL, &first) == 1 ||
	    (!unusable && count_matches(catalog, is_any, NULL, &first) == 1))
		return first;
	error_set(err, "the recorded device, %s (%s), is not here", recorded->name,
		  recorded->platform);
	if (unusable)
		error_set(err, "%s (%s: %s)", err->text, unusable->origin, unusable->problem);
	error_set(err, "%s; give --device one of", err->text);
	return list_matches(catalog, is_any, NULL, err);
}

static const char *first_word(const char *text, struct arena *arena)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]))
		length++;

	char *word = must(arena_copy(arena, text, length));
	for (char *at = word; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return word;
}

const char *catalog_short_name(const struct catalog *catalog, const struct target *target,
			       struct arena *arena)
{
	const struct device *device = &target->device;
	const char *names[] = {
		device_is_from(device, PLATFORM_POCL) ? "pocl"
						      : first_word(device->platform, arena),
		first_word(device->name, arena),
		device->name,
	};
	struct error ignored;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (*names[i] && catalog_find(catalog, names[i], &ignored) == target)
			return names[i];
	return must(arena_printf(arena, "%zu", target->index));
}
