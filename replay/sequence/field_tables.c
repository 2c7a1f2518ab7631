#include "replay/sequence/field_tables.h"

#include <assert.h>

#include "replay/sequence/field_rows.h"
#include "replay/sequence/shard/shard_file.h"

struct field_items field_items(const struct report_field *field, const void *record)
{
	const char *member = (const char *)record + field->offset;
	struct field_items items = {member, 1};

	if (field->form == FIELD_LIST || field->form == FIELD_OPTIONAL)
		memcpy(&items.first, member, sizeof items.first);
	if (field->form == FIELD_ARRAY)
		items.count = field->length;
	else if (field->form == FIELD_LIST)
		memcpy(&items.count, (const char *)record + field->count_offset,
		       sizeof items.count);
	else if (field->form == FIELD_OPTIONAL && !items.first)
		items.count = 0;
	return items;
}

uint64_t field_load(const struct report_field *field, const void *item)
{
	uint64_t value;

	assert(field->kind != ITEM_TEXT && field->kind != ITEM_STRUCT);
	if (field->item_size == sizeof(uint8_t))
		return *(const uint8_t *)item;
	if (field->item_size == sizeof(uint32_t))
		return *(const uint32_t *)item;
	assert(field->item_size == sizeof value);
	memcpy(&value, item, sizeof value);
	return value;
}

void field_store(const struct report_field *field, void *item, uint64_t value)
{
	assert(field->kind != ITEM_TEXT && field->kind != ITEM_STRUCT);
	if (field->item_size == sizeof(uint8_t))
		*(uint8_t *)item = (uint8_t)value;
	else if (field->item_size == sizeof(uint32_t))
		*(uint32_t *)item = (uint32_t)value;
	else
		memcpy(item, &value, sizeof value);
}

bool field_is_empty(const struct report_field *field, const void *record)
{
	struct field_items items = field_items(field, record);

	if (field->form != FIELD_SINGLE || field->kind == ITEM_STRUCT)
		return items.count == 0;
	if (field->kind == ITEM_TEXT)
		return *(const char *const *)items.first == NULL;
	return field_load(field, items.first) == 0;
}

static bool type_is_sound(const void *record)
{
	const struct type *type = record;

	return type->size && (type->bits || !type_is_leaf(type));
}

static bool typed_arg_is_sound(const void *record)
{
	const struct typed_arg *arg = record;

	return arg->type && (arg->image.pixel_size || !arg->image.row_pitch);
}

static bool sample_is_sound(const void *record)
{
	const struct sample *sample = record;

	return !sample->leaf || type_is_leaf(sample->leaf);
}

static bool comparison_is_sound(const void *record)
{
	const struct comparison *c = record;

	return c->type && (!c->differing || (c->first.leaf && c->worst.leaf));
}

static bool launch_result_is_sound(const void *record)
{
	const struct launch_result *result = record;

	if (result->verdict >= VERDICT_FAILED)
		return result->reason != NULL;
	return result->verdict == VERDICT_IDENTICAL || result->judgement.count;
}

static bool shard_is_sound(const void *record)
{
	const struct shard *shard = record;

	return shard->index < shard->count;
}

static bool portion_is_sound(const void *record)
{
	const struct portion *portion = record;

	return portion->rank >= -1 && portion->rank < INT64_MAX;
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */

#define KNOWN_STRUCTS REPORT_STRUCTS
#define TABLE(tag, check, rows) \
	static const struct report_field tag##_rows[] = {rows {0}}; \
	const struct field_table tag##_fields = {sizeof(RECORD), tag##_rows, check}

/* From here on, a field list expands to rows. */
#undef FIELD
#undef ARRAY_FIELD
#undef LIST_FIELD
#undef OPTIONAL_FIELD
#undef LOCAL_FIELD
#define FIELD(type, name, ...) ROW(name, __VA_ARGS__)
#define ARRAY_FIELD(type, name, length, ...) ARRAY_ROW(name, __VA_ARGS__)
#define LIST_FIELD(type, name, count, ...) LIST_ROW(name, count, __VA_ARGS__)
#define OPTIONAL_FIELD(type, name, ...) OPTIONAL_ROW(name, __VA_ARGS__)
#define LOCAL_FIELD(type, name)

/* The structs that a field list declares. */

#define RECORD struct typed_arg
TABLE(typed_arg, typed_arg_is_sound, TYPED_ARG_FIELDS);
#undef RECORD

#define RECORD struct sample
TABLE(sample, sample_is_sound, SAMPLE_FIELDS);
#undef RECORD

#define RECORD struct member_difference
TABLE(member_difference, NULL, MEMBER_DIFFERENCE_FIELDS);
#undef RECORD

#define RECORD struct comparison
TABLE(comparison, comparison_is_sound, COMPARISON_FIELDS);
#undef RECORD

#define RECORD struct byte_range
TABLE(byte_range, NULL, BYTE_RANGE_FIELDS);
#undef RECORD

#define RECORD struct unmeasured
TABLE(unmeasured, NULL, UNMEASURED_FIELDS);
#undef RECORD

#define RECORD struct text_difference
TABLE(text_difference, NULL, TEXT_DIFFERENCE_FIELDS);
#undef RECORD

#define RECORD struct difference
TABLE(difference, NULL, DIFFERENCE_FIELDS);
#undef RECORD

#define RECORD struct judgement
TABLE(judgement, NULL, JUDGEMENT_FIELDS);
#undef RECORD

#define RECORD struct difference_stats
TABLE(difference_stats, NULL, DIFFERENCE_STATS_FIELDS);
#undef RECORD

#define RECORD struct spread
TABLE(spread, NULL, SPREAD_FIELDS);
#undef RECORD

#define RECORD struct drift_reset
TABLE(drift_reset, NULL, DRIFT_RESET_FIELDS);
#undef RECORD

#define RECORD struct launch_result
TABLE(launch_result, launch_result_is_sound, LAUNCH_RESULT_FIELDS);
#undef RECORD

#define RECORD struct build_info
TABLE(build_info, NULL, BUILD_INFO_FIELDS);
#undef RECORD

#define RECORD struct replay_info
TABLE(replay_info, NULL, REPLAY_INFO_FIELDS);
#undef RECORD

#define RECORD struct shard
TABLE(shard, shard_is_sound, SHARD_FIELDS);
#undef RECORD

#define RECORD struct sharding
TABLE(sharding, NULL, SHARDING_FIELDS);
#undef RECORD

#define RECORD struct replay_options
TABLE(replay_options, NULL, REPLAY_OPTIONS_FIELDS);
#undef RECORD

#define RECORD struct portion
TABLE(portion, portion_is_sound, PORTION_FIELDS);
#undef RECORD

#define RECORD struct split
TABLE(split, NULL, SPLIT_FIELDS);
#undef RECORD

#define RECORD struct saved_device_pair
TABLE(saved_device_pair, NULL, SAVED_DEVICE_PAIR_FIELDS);
#undef RECORD

#define RECORD struct shard_heading
TABLE(shard_heading, NULL, SHARD_HEADING_FIELDS);
#undef RECORD

/* Structs of which a report needs only some members. The others are 0 in `combine`. */

/* A type's lanes and members are not needed, because each sample has its own leaf. */
#define RECORD struct type
TABLE(type, type_is_sound,
	ROW(kind, NO_KEY, .limit = TYPE_STRUCT + 1)
	ROW(name, NO_KEY, .never_null = true)
	ROW(size, NO_KEY)
	ROW(bits, NO_KEY, .limit = 64 + 1)
	ROW(normalized, NO_KEY));
#undef RECORD

#define RECORD struct image
TABLE(image, NULL,
	ROW(type, NO_KEY)
	ROW(pixel_size, NO_KEY)
	ROW(width, NO_KEY)
	ROW(height, NO_KEY)
	ROW(depth, NO_KEY)
	ROW(row_pitch, NO_KEY));
#undef RECORD

#define RECORD struct notes
TABLE(notes, NULL,
	ARRAY_ROW(items, NO_KEY, .never_null = true)
	ROW(count, NO_KEY, .limit = MAX_NOTES + 1));
#undef RECORD

#define RECORD struct device
TABLE(device, NULL,
	ROW(id, "device")
	ROW(name, "name", .never_null = true)
	ROW(vendor, "vendor", .never_null = true)
	ROW(version, "version", .never_null = true)
	ROW(driver_version, "driver", .never_null = true)
	ROW(platform, "platform", .never_null = true)
	ROW(platform_version, "platform_version", .never_null = true)
	ROW(uuid, "uuid")
	ROW(pci_address, "pci_address")
	ROW(type, NO_KEY)
	ROW(images, NO_KEY)
	ROW(svm, NO_KEY)
	ROW(double_fp_config, NO_KEY));
#undef RECORD

#define RECORD struct target
TABLE(target, NULL,
	ROW(index, "index")
	ROW(path, "library")
	ROW(registered, "registered")
	ROW(device, NO_KEY));
#undef RECORD

#define RECORD struct flag
TABLE(flag, NULL,
	ROW(text, NO_KEY, .never_null = true)
	ROW(name, NO_KEY, .never_null = true)
	ROW(value, NO_KEY));
#undef RECORD

#define RECORD struct flags
TABLE(flags, NULL,
	LIST_ROW(items, count, NO_KEY));
#undef RECORD

#define RECORD struct source_edit
TABLE(source_edit, NULL,
	ROW(path, NO_KEY, .never_null = true));
#undef RECORD

#define RECORD struct side
TABLE(side, NULL,
	ROW(icd, NO_KEY)
	ROW(without_injected, NO_KEY)
	ROW(replaces_flags, NO_KEY)
	ROW(flags, NO_KEY)
	ROW(added, NO_KEY)
	ROW(dropped, NO_KEY)
	ROW(preset, NO_KEY, .limit = PRESET_PROFILER + 1)
	LIST_ROW(edits, edit_count, NO_KEY)
	ARRAY_ROW(local, NO_KEY));
#undef RECORD

#define RECORD struct tolerance
TABLE(tolerance, NULL,
	ROW(has_ulp, NO_KEY)
	ROW(has_rel, NO_KEY)
	ROW(has_abs, NO_KEY));
#undef RECORD

/* Its linked list of rules is saved as an array, in struct shard_heading. */
#define RECORD struct compare_options
TABLE(compare_options, NULL,
	ROW(tolerance, NO_KEY));
#undef RECORD

#define RECORD struct rule
TABLE(rule, NULL,
	ROW(kind, NO_KEY, .limit = RULE_EXPECT + 1)
	ROW(text, NO_KEY, .never_null = true)
	ROW(used, NO_KEY));
#undef RECORD

#define RECORD struct digest
TABLE(digest, NULL,
	ARRAY_ROW(bytes, NO_KEY));
#undef RECORD

/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format on */
