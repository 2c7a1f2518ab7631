#include "tools/view/target_json.h"

#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/report_fields.h"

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
	json_t *object = fields_json(&target_fields, target);

	json_set(object, "kind", json_text(device_kind(device)));
	json_set(object, "fp64", json_boolean(device->double_fp_config));
	json_set(object, "images", json_boolean(device->images));
	json_set(object, "svm", json_boolean(device->svm));
	json_add_fields(object, &device_fields, device);
	/* Only a recorded device has an id. */
	json_object_del(object, "device");
	return object;
}
