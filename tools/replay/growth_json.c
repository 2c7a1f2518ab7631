#include "tools/replay/growth_json.h"

#include "tools/json.h"

json_t *magnitude_json(const struct magnitude *error)
{
	if (!error->differs)
		return json_null();

	json_t *object = must(json_pack("{so so sb}", "arg", json_index(error->argument), "name",
					json_text(error->name), "measured", error->is_measured));
	if (error->is_measured)
		json_object_update_new(object, json_pack("{so so so so so so}", "differing",
							 json_unsigned(error->differing), "max_ulp",
							 json_unsigned(error->max_ulp), "max_abs",
							 json_double(error->max_abs), "max_of_peak",
							 json_double(error->max_of_peak), "new_nan",
							 json_unsigned(error->new_nan), "new_inf",
							 json_unsigned(error->new_inf)));
	return object;
}

static json_t *at_launch(const char *kernel, uint64_t launch, json_t *object)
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

static json_t *milestone_json(const struct milestone *milestone)
{
	return at_launch(milestone->kernel, milestone->launch,
			 json_pack("{so}", "error", magnitude_json(&milestone->error)));
}

json_t *resets_json(const struct reset *resets, size_t count)
{
	json_t *list = must(json_array());

	for (const struct reset *at = resets; count--; at++)
		json_array_append_new(
			list,
			json_pack("{so ss so so so so sb sb}", "launch", json_unsigned(at->launch),
				  "cause", reset_cause_names[at->cause], "command",
				  json_unsigned(at->command), "memory", json_unsigned(at->memory),
				  "arg", json_index(at->argument), "name", json_text(at->name),
				  "whole", at->is_whole, "after_read", at->follows_read));
	return list;
}

static json_t *curve_json(const struct growth *growth)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < growth->stretch_count; i++) {
		const struct stretch *at = &growth->stretches[i];

		json_array_append_new(list, json_pack("{so so so so so}", "first",
						      json_unsigned(at->first), "last",
						      json_unsigned(at->last), "not_compared",
						      json_unsigned(at->unjudged), "resets",
						      json_unsigned(at->resets), "worst",
						      milestone_json(&at->worst)));
	}
	return list;
}

json_t *growth_json(const struct growth *growth)
{
	uint64_t resets = 0;

	for (enum reset_cause cause = 0; cause < RESET_CAUSES; cause++)
		resets += growth->reset_counts[cause];
	return must(json_pack("{so so so so so so so so so}", "first_difference",
			      milestone_json(&growth->first_difference), "first_diverged",
			      milestone_json(&growth->first_diverged), "first_nan",
			      milestone_json(&growth->first_nan), "first_inf",
			      milestone_json(&growth->first_inf), "worst",
			      milestone_json(&growth->worst), "last", milestone_json(&growth->last),
			      "curve", curve_json(growth), "reset_count", json_unsigned(resets),
			      "resets", resets_json(growth->resets, growth->resets_kept)));
}

json_t *spread_json(const struct spread *spread)
{
	return must(json_pack(
		"{so so so so ss}", "runs", json_unsigned(spread->runs), "results",
		json_unsigned(spread->results), "width", magnitude_json(&spread->width), "distance",
		magnitude_json(&spread->distance), "recording", standing_names[spread->standing]));
}

static json_t *noisy_json(const struct noisy_launch *launch)
{
	return at_launch(launch->kernel, launch->launch, spread_json(&launch->spread));
}

json_t *noise_json(const struct noise *noise, uint64_t runs)
{
	return must(
		json_pack("{so so so so so so so so}", "runs", json_unsigned(runs), "repeated",
			  json_unsigned(noise->repeated), "varying", json_unsigned(noise->varying),
			  "within", json_unsigned(noise->standings[STANDING_WITHIN]), "beyond",
			  json_unsigned(noise->standings[STANDING_BEYOND]), "first_varying",
			  noisy_json(&noise->first_varying), "widest", noisy_json(&noise->widest),
			  "first_beyond", noisy_json(&noise->first_beyond)));
}
