/*
 * Chooses a target, by --device or by its likeness to the recorded device. A replay that passes on
 * a device which nobody asked for has tested nothing, so no driver is substituted for one that is
 * broken or missing.
 */
#include <ctype.h>
#include <stdlib.h>

#include "lib/base/host_name.h"
#include "lib/base/number.h"
#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "replay/runner/device/catalog.h"

typedef bool criterion(const struct target *target, const void *wanted);

static bool has_platform_name(const struct target *target, const void *wanted)
{
	const struct device *device = &target->device;

	return strcasestr(device->platform, wanted) ||
	       (device_is_from(device, PLATFORM_POCL) && strcasestr("PoCL", wanted));
}

static bool is_vendor_name(const char *word)
{
	return strcasestr("Intel(R), AMD, ARM, Apple, NVIDIA, Qualcomm", word);
}

/*
 * A CPU device is named after the processor, whoever wrote its driver. "intel" asks for Intel's
 * driver, and must not give PoCL on an Intel processor when that driver is absent.
 */
static bool has_device_name(const struct target *target, const void *wanted)
{
	return strcasestr(target->device.name, wanted) &&
	       !(target->device.type & CL_DEVICE_TYPE_CPU && is_vendor_name(wanted));
}

/* nvidia-smi puts "GPU-" before a UUID, and lspci leaves out the PCI domain. */
static bool has_card_id(const struct target *target, const void *wanted)
{
	const char *uuid = target->device.uuid, *address = target->device.pci_address;
	const char *word = wanted;

	if (strncmp(word, "GPU-", 4) == 0)
		word += 4;
	return (uuid && strcasecmp(uuid, word) == 0) ||
	       (address && (strcasecmp(address, word) == 0 ||
			    strcasecmp(strchr(address, ':') + 1, word) == 0));
}

/* Oclgrind claims to be both a CPU and a GPU, so it matches neither. */
static bool is_of_kind(const struct target *target, const void *wanted)
{
	cl_device_type kind = 0;

	if (strcasecmp(wanted, "gpu") == 0)
		kind = CL_DEVICE_TYPE_GPU;
	else if (strcasecmp(wanted, "cpu") == 0)
		kind = CL_DEVICE_TYPE_CPU;
	return (target->device.type & kind) && !device_is_from(&target->device, PLATFORM_OCLGRIND);
}

static bool ids_differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b) != 0;
}

/*
 * 0 if nothing tells the two apart. The UUID weighs more, since a card can move to another slot;
 * the address decides where a driver gives one UUID to all cards of a model.
 */
static unsigned card_distance(const struct device *a, const struct device *b)
{
	unsigned distance = ids_differ(a->uuid, b->uuid) ? 2 : 0;

	if (ids_differ(a->pci_address, b->pci_address))
		distance++;
	return distance;
}

bool device_is_another_card(const struct device *a, const struct device *b)
{
	return card_distance(a, b) > 0;
}

static bool is_same_device(const struct target *target, const void *recorded)
{
	return device_is_same(&target->device, recorded);
}

static bool has_recorded_model(const struct target *target, const void *recorded)
{
	return device_is_same_model(&target->device, recorded);
}

/* PoCL, Mesa and AMD still offer the CPU when their GPU is out of order. */
static bool has_recorded_platform_and_kind(const struct target *target, const void *wanted)
{
	const struct device *recorded = wanted;

	return strcmp(target->device.platform, recorded->platform) == 0 &&
	       target->device.type & recorded->type & ~(uint64_t)CL_DEVICE_TYPE_DEFAULT;
}

static bool is_not_unregistered_oclgrind(const struct target *target, const void *unused)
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

	for (size_t i = 0; i < catalog->count; i++) {
		if (!matches(&catalog->targets[i], wanted))
			continue;
		if (!count)
			*first = &catalog->targets[i];
		count++;
	}
	return count;
}

/* Appends the devices that match to the message in `err`. Returns NULL. */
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

/* A registered driver that does not even load, so that its vendor is unknown; or NULL. */
static const struct icd *broken_driver(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->icds.count; i++) {
		const struct icd *icd = &catalog->icds.items[i];

		if (icd->registered && icd->reason && !icd->answered)
			return icd;
	}
	return NULL;
}

static void mention_broken_driver(const struct catalog *catalog, struct error *err)
{
	const struct icd *broken = broken_driver(catalog);

	if (broken)
		error_set(err, "%s (%s: %s)", err->text, broken->origin, broken->reason);
}

const struct target *catalog_find(const struct catalog *catalog, const char *wanted,
				  struct error *err)
{
	static criterion *const by_precedence[] = {has_card_id, has_platform_name, has_device_name,
						   is_of_kind};
	const struct target *first = NULL;
	uint64_t index;
	bool is_number = number_parse(wanted, &index);

	if (is_number && index < catalog->count)
		return &catalog->targets[index];

	/* "4090" is part of a name, whereas "5" is a mistaken index. */
	for (size_t i = 0; i < COUNT_OF(by_precedence) && !(is_number && index < 100); i++) {
		/* Mesa's "AMD Radeon" must not match "amd" while AMD's driver may be broken. */
		if (by_precedence[i] == has_device_name && is_vendor_name(wanted) &&
		    broken_driver(catalog))
			continue;

		size_t count = count_matches(catalog, by_precedence[i], wanted, &first);
		if (count == 1)
			return first;
		if (count) {
			error_set(err, "device '%s' is ambiguous; it matches", wanted);
			return list_matches(catalog, by_precedence[i], wanted, err);
		}
	}
	error_set(err, "unknown device '%s'", wanted);
	mention_broken_driver(catalog, err);
	error_set(err, "%s; this machine has", err->text);
	return list_matches(catalog, is_any, NULL, err);
}

/* Of the devices that match, the one most likely to be the recorded card; the first of equals. */
static const struct target *nearest_card(const struct catalog *catalog, criterion *matches,
					 const struct device *recorded)
{
	const struct target *nearest = NULL;

	for (size_t i = 0; i < catalog->count; i++) {
		const struct target *target = &catalog->targets[i];

		if (matches(target, recorded) &&
		    (!nearest || card_distance(&target->device, recorded) <
					 card_distance(&nearest->device, recorded)))
			nearest = target;
	}
	return nearest;
}

const struct target *catalog_recorded(const struct catalog *catalog, const struct device *recorded)
{
	return nearest_card(catalog, is_same_device, recorded);
}

/* A device of the recorded platform, after an update of its driver or on another machine. */
static const struct target *find_successor(const struct catalog *catalog,
					   const struct device *recorded)
{
	const struct target *found = nearest_card(catalog, has_recorded_model, recorded);

	if (!found && count_matches(catalog, has_recorded_platform_and_kind, recorded, &found) != 1)
		return NULL;
	/* Two versions of a driver can be installed, and the broken one may be the recorded one. */
	if (broken_driver(catalog) &&
	    strcmp(found->device.driver_version, recorded->driver_version) != 0)
		return NULL;
	return found;
}

static bool has_changed(const struct run *run, const char *variable)
{
	const char *then = run_variable(run, variable), *now = getenv(variable);

	return strcmp(then ? then : "", now ? now : "") != 0;
}

/* Whether this is another machine, or the user has pointed the loader at other drivers. */
static bool expects_other_devices(const struct run *run)
{
	return (run->host && strcmp(host_name().text, run->host) != 0) ||
	       has_changed(run, "OCL_ICD_VENDORS") || has_changed(run, "OCL_ICD_FILENAMES");
}

void catalog_allow_substitute(struct catalog *catalog, const struct run *run)
{
	const struct target *found;
	bool has_driver = false;

	for (size_t i = 0; i < catalog->icds.count; i++)
		has_driver |= catalog->icds.items[i].registered;
	/* If drivers are registered but none has a device, they count as broken too. */
	catalog->allows_any_platform |=
		expects_other_devices(run) && !broken_driver(catalog) &&
		(!has_driver || count_matches(catalog, is_not_unregistered_oclgrind, NULL, &found));
}

const struct target *catalog_default(const struct catalog *catalog, const struct device *recorded,
				     struct error *err)
{
	const struct target *found = catalog_recorded(catalog, recorded);

	if (!found)
		found = find_successor(catalog, recorded);
	if (found)
		return found;
	if (catalog->allows_any_platform &&
	    (count_matches(catalog, is_not_unregistered_oclgrind, NULL, &found) == 1 ||
	     count_matches(catalog, is_any, NULL, &found) == 1))
		return found;
	error_set(err, "the recorded device, %s (%s %s), is not here", recorded->name,
		  recorded->platform, recorded->driver_version);
	mention_broken_driver(catalog, err);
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
