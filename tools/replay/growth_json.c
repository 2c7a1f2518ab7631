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

static json_t *launch_error_json(const struct launch_error *point)
{
	return with_launch(point->kernel, point->launch,
			   json_pack("{so}", "error", difference_stats_json(&point->error)));
}

static json_t *curve_json(const struct growth *growth)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < growth->segment_count; i++) {
		const struct growth_segment *at = &growth->segments[i];

		json_array_append_new(list, json_pack("{so so so so so}", "first",
						      json_unsigned(at->first), "last",
						      json_unsigned(at->last), "not_compared",
						      json_unsigned(at->not_compared), "resets",
						      json_unsigned(at->resets), "worst",
						      launch_error_json(&at->worst)));
	}
	return list;
}

json_t *growth_json(const struct growth *growth)
{
	uint64_t resets = 0;

	for (enum reset_cause cause = 0; cause < RESET_CAUSES; cause++)
		resets += growth->reset_counts[cause];
	return must(json_pack(
		"{so so so so so so so so so}", "first_difference",
		launch_error_json(&growth->first_difference), "first_diverged",
		launch_error_json(&growth->first_diverged), "first_nan",
		launch_error_json(&growth->first_nan), "first_inf",
		launch_error_json(&growth->first_inf), "worst", launch_error_json(&growth->worst),
		"last", launch_error_json(&growth->last), "curve", curve_json(growth),
		"reset_count", json_unsigned(resets), "resets",
		fields_json_array(&drift_reset_fields, growth->resets, growth->resets_kept)));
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
	return must(json_pack("{so so so so so so so so}", "runs", json_unsigned(runs), "repeated",
			      json_unsigned(noise->repeated), "varying",
			      json_unsigned(noise->varying), "within",
			      json_unsigned(noise->positions[SPREAD_WITHIN]), "beyond",
			      json_unsigned(noise->positions[SPREAD_BEYOND]), "first_varying",
			      noisy_launch_json(&noise->first_varying), "widest",
			      noisy_launch_json(&noise->widest), "first_beyond",
			      noisy_launch_json(&noise->first_beyond)));
}
