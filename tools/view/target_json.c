#include "tools/view/target_json.h"

#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/record_json.h"

const char *device_kind(const struct device *device)
{
	if (device_is_from(device, PLATFORM_OCLGRIND))
		return "simulator";
	if (device->type & CL_DEVICE_TYPE_GPU)
		return "GPU";
	return device->type & CL_DEVICE_TYPE_CPU ? "CPU" : "accelerator";
}

json_t *target_json(const struct target *target)
{
	const struct device *device = &target->device;
	json_t *object =
		must(json_pack("{so so sb ss sb sb sb}", "index", json_unsigned(target->index),
			       "library", json_text(target->path), "registered", target->registered,
			       "kind", device_kind(device), "fp64", device->double_fp_config != 0,
			       "images", device->images != 0, "svm", device->svm != 0));
	json_t *described = device_json(device);

	json_object_del(described, "device");
	json_object_update(object, described);
	json_decref(described);
	return object;
}
