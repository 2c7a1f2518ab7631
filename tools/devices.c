/* `cldiverge devices`: lists this machine's devices, and the drivers that gave none. */
#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/target_json.h"

static const char help[] =
	"Usage: cldiverge devices [--icd FILE] [--json]\n\n"
	"Lists the OpenCL devices that a capture can be replayed on. --device takes the number,\n"
	"the UUID or PCI address, or any part of the platform's or the device's name.\n\n"
	"  --icd FILE  list only the devices of this driver: an .icd file or a library\n"
	"  --json      print one JSON object\n\n"
	"The exit status is 0 if there is a device, and else 2.\n\n"
	"Examples:\n"
	"  cldiverge devices\n"
	"  cldiverge devices --icd /etc/OpenCL/vendors/nvidia.icd\n";

static void print_target(const struct target *target, struct arena *arena)
{
	const struct device *device = &target->device;

	printf("%s%-2zu ", colour(COLOUR_BOLD), target->index);
	print_line(stdout, device->name);
	printf("%s\n   ", colour(COLOUR_OFF));
	print_line(stdout, must(arena_printf(arena, "%s, driver %s, %.*s", device->platform,
					     device->driver_version, (int)strlen("OpenCL 1.2"),
					     device->version)));
	printf("\n   %s, %s, work-groups up to %s%s%s%s\n   ", device_kind(device),
	       number_size(device->global_memory).text, number_grouped(device->max_work_group).text,
	       device->double_fp_config ? ", double" : "", device->images ? ", images" : "",
	       device->svm ? ", SVM" : "");
	if (device->uuid)
		printf("UUID %s\n   ", device->uuid);
	if (device->pci_address)
		printf("PCI %s\n   ", device->pci_address);
	print_line(stdout, target->path);
	puts(target->registered ? "" : " (not registered)");
}

static void print_text(const struct catalog *catalog, struct arena *arena)
{
	for (size_t i = 0; i < catalog->count; i++)
		print_target(&catalog->targets[i], arena);
	for (size_t i = 0; i < catalog->icds.count; i++) {
		const struct icd *icd = &catalog->icds.items[i];

		if (!icd->reason)
			continue;
		printf("%sUnusable:%s ", colour(COLOUR_WARNING), colour(COLOUR_OFF));
		print_line(stdout, must(arena_printf(arena, "%s: %s", icd->origin, icd->reason)));
		putchar('\n');
	}
}

static void print_json(const struct catalog *catalog)
{
	json_list_begin("devices");
	for (size_t i = 0; i < catalog->count; i++)
		json_list_item(target_json(&catalog->targets[i]));
	json_list_end();
	json_list_begin("unusable");
	for (size_t i = 0; i < catalog->icds.count; i++) {
		const struct icd *icd = &catalog->icds.items[i];

		if (icd->reason)
			json_list_item(json_pack("{so so}", "icd", json_text(icd->origin), "reason",
						 json_text(icd->reason)));
	}
	json_list_end();
	json_end();
}

static int run_devices(int argc, char **argv)
{
	static const struct option options[] = {
		{"icd", required_argument, NULL, 'i'}, {"json", no_argument, NULL, 'j'}, {0}};
	SCOPED_ARENA(arena);
	struct catalog catalog;
	struct error err;
	const char *icd = NULL;
	bool as_json = false;

	for (int option;
	     (option = next_option(&devices_subcommand, argc, argv, "", options)) != -1;)
		if (option == 'i')
			icd = optarg;
		else
			as_json = true;
	if (optind < argc)
		return trouble("devices: unexpected argument '%s'", argv[optind]);
	if (catalog_load(&catalog, icd, &arena, &err) < 0)
		return trouble("%s", err.text);
	if (as_json)
		print_json(&catalog);
	else
		print_text(&catalog, &arena);
	if (!catalog.count)
		return trouble("no OpenCL device was found; install a driver such as PoCL");
	return EXIT_SAME;
}

const struct subcommand devices_subcommand = {
	.name = "devices",
	.summary = "list the devices to replay on",
	.help = help,
	.run = run_devices,
};
