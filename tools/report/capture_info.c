#include "tools/report/capture_info.h"

#include "lib/base/number.h"
#include "tools/audit/report.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"
#include "tools/view/order.h"

void page_add_side(struct page_data *page_data, const char *name, const struct reader *reader,
		   const struct device *device)
{
	SCOPED_ARENA(arena);

	page_data_add(page_data, PART_SIDES,
		      json_pack("{ss so so so}", "name", name, "file",
				json_text(reader ? reader_path(reader) : NULL), "application",
				json_text(reader ? reader_run(reader)->command_line : NULL),
				"device", json_text(device ? device_text(device, &arena) : NULL)));
}

void page_add_log(struct page_data *page_data, const char *side, uint64_t program,
		  enum build_step step, bool has_failed, const char *log)
{
	if (log && log[strspn(log, " \t\r\n")])
		page_data_add(page_data, PART_LOGS,
			      json_pack("{ss so ss sb so}", "side", side, "program",
					json_unsigned(program), "step", build_step_names[step],
					"failed", has_failed, "text", json_text(log)));
}

void page_add_notes(struct page_data *page_data, const struct notes *notes)
{
	for (size_t i = 0; i < notes->count; i++)
		page_data_add(page_data, PART_NOTES, json_text(notes->items[i]));
}

static void add_gaps(struct page_data *page_data, const struct reader *reader)
{
	const struct run *run = reader_run(reader);

	if (run_incomplete_reason(run))
		page_data_printf(page_data, PART_GAPS, "%s is incomplete: %s", reader_path(reader),
				 run_incomplete_reason(run));
	else if (run->launch_count < run->launches_made)
		page_data_printf(page_data, PART_GAPS, "%s holds only %s of the run's %s launches",
				 reader_path(reader), number_grouped(run->launch_count).text,
				 number_grouped(run->launches_made).text);
	if (run->mode == MODE_LIGHT)
		page_data_printf(
			page_data, PART_NOTES,
			"%s is a light capture: it has its kernels' results only as digests",
			reader_path(reader));
}

static int add_order(struct page_data *page_data, struct reader *reader, struct error *err)
{
	struct order_report order;
	int status = order_check(reader, ORDER_EVERYTHING, &order, err);

	if (status == 0) {
		page_data_add(page_data, PART_ORDERS, order_json(&order));
		page_data->has_fault |= order_has_fault(&order, page_data->selection);
	}
	order_free(&order);
	return status;
}

/* Leaves out the failures that the application is known to have recovered from. */
static void add_failed_calls(struct page_data *page_data, const char *side,
			     struct failed_calls calls)
{
	for (size_t i = 0; i < calls.count; i++) {
		if (!may_have_lost_work(calls.items[i].recovery))
			continue;

		json_t *call = failed_call_json(calls.reader, &calls.items[i]);
		json_set(call, "side", json_string(side));
		page_data_add(page_data, PART_FAILED_CALLS, call);
	}
}

int page_add_capture_info(struct page_data *page_data, struct reader *const *readers,
			  const char *const *names, size_t count, struct error *err)
{
	SCOPED_ARENA(arena);
	struct audit *audits = must(arena_alloc(&arena, count, sizeof *audits));
	const struct audit_options options = {0};

	for (size_t i = 0; i < count; i++) {
		if (audit_capture(&audits[i], readers[i], options, &arena, err) < 0 ||
		    add_order(page_data, readers[i], err) < 0)
			return -1;

		struct baseline baseline = {0};
		if (i)
			baseline = baseline_compare(&audits[i], audits, &arena);
		page_data_add(page_data, PART_AUDITS, audit_json(&audits[i], i ? &baseline : NULL));
		add_gaps(page_data, readers[i]);
		add_failed_calls(page_data, names[i], reader_failed_calls(readers[i]));
		for (size_t b = 0; b < audits[i].build_count; b++) {
			const struct build *build = audits[i].builds[b].build;

			page_add_log(page_data, names[i], build->program, build->step,
				     build->status, build->log);
		}
	}
	return 0;
}
