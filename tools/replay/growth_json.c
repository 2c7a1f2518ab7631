#include "tools/replay/growth_json.h"

#include "tools/json.h"
#include "tools/view/report_fields.h"

json_t *difference_stats_json(const struct difference_stats *error)
{
	if (!error->differs)
		return json_null();

	json_t *object = must(json_object());
	json_add_fields_through(object, &difference_stats_fields, error, "measured");
	if (error->is_measured)
		json_add_fields(object, &difference_stats_fields, error);
	return object;
}

/*
 * Puts the launch and its kernel before the members of `object`, which it takes over. JSON null if
 * `kernel` is NULL.
 */
static json_t *with_launch(const char *kernel, uint64_t launch, json_t *object)
{
	if (!kernel) {
		json_decref(object);
		return json_null();
	}

	json_t *result = must(
		json_pack("{so so}", "launch", json_unsigned(launch), "kernel", json_text(kernel)));
	json_object_update_new(result, object);
	return result;
}

static json_t *launch_error_json(const struct launch_error *launch)
{
	return with_launch(launch->kernel, launch->launch,
			   json_pack("{so}", "error", difference_stats_json(&launch->error)));
}

static json_t *curve_json(const struct growth *growth)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < growth->segment_count; i++) {
		const struct growth_segment *segment = &growth->segments[i];
		json_t *object = must(json_object());

		json_set(object, "first", json_unsigned(segment->first));
		json_set(object, "last", json_unsigned(segment->last));
		json_set(object, "not_compared", json_unsigned(segment->not_compared));
		json_set(object, "resets", json_unsigned(segment->resets));
		json_set(object, "worst", launch_error_json(&segment->worst));
		json_append(list, object);
	}
	return list;
}

json_t *growth_json(const struct growth *growth)
{
	json_t *object = must(json_object());
	uint64_t resets = 0;

	for (enum reset_cause cause = 0; cause < RESET_CAUSES; cause++)
		resets += growth->reset_counts[cause];
	json_set(object, "first_difference", launch_error_json(&growth->first_difference));
	json_set(object, "first_diverged", launch_error_json(&growth->first_diverged));
	json_set(object, "first_nan", launch_error_json(&growth->first_nan));
	json_set(object, "first_inf", launch_error_json(&growth->first_inf));
	json_set(object, "worst", launch_error_json(&growth->worst));
	json_set(object, "last", launch_error_json(&growth->last));
	json_set(object, "curve", curve_json(growth));
	json_set(object, "reset_count", json_unsigned(resets));
	json_set(object, "resets",
		 fields_json_array(&drift_reset_fields, growth->resets, growth->resets_kept));
	return object;
}

json_t *spread_json(const struct spread *spread)
{
	json_t *object = must(json_object());

	json_add_fields_through(object, &spread_fields, spread, "results");
	json_set(object, "width", difference_stats_json(&spread->width));
	json_set(object, "distance", difference_stats_json(&spread->distance));
	json_add_fields(object, &spread_fields, spread);
	return object;
}

static json_t *noisy_launch_json(const struct noisy_launch *launch)
{
	return with_launch(launch->kernel, launch->launch, spread_json(&launch->spread));
}

json_t *noise_json(const struct noise *noise, uint64_t runs)
{
	json_t *object = must(json_object());

	json_set(object, "runs", json_unsigned(runs));
	json_set(object, "repeated", json_unsigned(noise->repeated));
	json_set(object, "varying", json_unsigned(noise->varying));
	json_set(object, "within", json_unsigned(noise->positions[SPREAD_WITHIN]));
	json_set(object, "beyond", json_unsigned(noise->positions[SPREAD_BEYOND]));
	json_set(object, "first_varying", noisy_launch_json(&noise->first_varying));
	json_set(object, "widest", noisy_launch_json(&noise->widest));
	json_set(object, "first_beyond", noisy_launch_json(&noise->first_beyond));
	return object;
}
