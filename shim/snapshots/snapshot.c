#include "shim/snapshots/snapshot.h"

#include "lib/driver/status.h"
#include "shim/commands/flights.h"
#include "shim/commands/landing.h"
#include "shim/commands/pointers.h"
#include "shim/snapshots/fetch.h"
#include "shim/snapshots/probe.h"
#include "shim/snapshots/reading.h"

static struct region region_kept(const struct target *target)
{
	if (target->keep == KEEP_PIXEL)
		return region_range(target->region.offset, target->memory->record.image.pixel_size);
	return target->region;
}

static struct content *content_for(struct operation *op, size_t index, enum moment moment)
{
	struct access *access = &op->record.accesses[index];

	return moment == BEFORE && op->targets[index].keep == KEEP_BOTH ? &access->before
									: &access->after;
}

void snapshots_give_up(struct operation *op, cl_int status)
{
	operation_skip(op,
		       status == CL_OUT_OF_HOST_MEMORY
			       ? "there was no room to hold its memory for recording"
			       : arena_printf(&op->object.arena, "its memory could not be read: %s",
					      status_describe(status).text));
}

/* From its staging if it has one, and else from the device. */
static void read_target(struct operation *op, size_t index, enum moment moment,
			const struct order *order)
{
	struct reading reading;

	reading_begin(&reading, op, index, moment, order);

	const struct staging *staging = &reading.target.stagings[moment];
	cl_int status = staging->data ? reading_absorb(&reading, staging)
				      : reading_fetch(&reading, region_kept(&reading.target));
	*content_for(op, index, moment) = reading_end(&reading, status);
	if (status != CL_SUCCESS)
		snapshots_give_up(op, status);
}

static void take_from_host(struct operation *op, size_t index)
{
	const struct target *target = &op->targets[index];

	op->record.accesses[index].after =
		intake_of_host(target->host, region_range(0, region_bytes(&target->region)));
}

void snapshots_expect(struct operation *op)
{
	for (size_t i = 0; i < op->record.access_count && op->snapshots; i++)
		for (enum moment moment = BEFORE; moment <= AFTER; moment++)
			if (target_is_due(&op->targets[i], moment) && !op->targets[i].host)
				workbench_expect(op->queue, region_bytes(&op->targets[i].region));
}

/* Where probing fails, snapshots_take() tries the plain way and reports. */
void snapshots_start(struct operation *op, enum moment moment, const struct order *order)
{
	if (op->snapshots)
		probes_queue(op, moment, order);
}

void snapshots_take(struct operation *op, enum moment moment, const struct order *order)
{
	for (size_t i = 0; i < op->record.access_count && op->snapshots; i++) {
		if (!target_is_due(&op->targets[i], moment))
			continue;
		if (op->targets[i].host)
			take_from_host(op, i);
		else
			read_target(op, i, moment, order);
	}
	for (size_t i = 0; i < op->record.access_count; i++)
		staging_free(&op->targets[i].stagings[moment]);
}

static cl_int queue_target(struct operation *op, struct target *target, struct staging *staging,
			   struct order order)
{
	struct region region = region_kept(target);
	size_t size = region_bytes(&region);
	cl_event read;

	if (staging_is_tight(size))
		landing_make_room();
	if (!staging_allocate(staging, staging_shape(size, 0)))
		return CL_OUT_OF_HOST_MEMORY;
	order.event = &read;

	cl_int status = fetch(op, target->memory, region, staging->data, CL_FALSE, order);
	if (status != CL_SUCCESS) {
		staging_free(staging);
		return status;
	}
	operation_keep_event(op, read);
	op->last_read = read;
	return CL_SUCCESS;
}

static void queue_ahead(struct operation *op, enum moment moment, const struct order *order)
{
	cl_int status = probes_queue(op, moment, order);

	if (status != CL_SUCCESS) {
		snapshots_give_up(op, status);
		op->last_read = NULL;
	}
}

void snapshots_queue(struct operation *op, enum moment moment, const struct order *order)
{
	struct order next = *order;

	if (op->runs_ahead && op->snapshots) {
		queue_ahead(op, moment, order);
		return;
	}

	if (moment == BEFORE && op->follows_pointers)
		pointers_assume_all(op);
	for (size_t i = 0; i < op->record.access_count && op->snapshots; i++) {
		struct target *target = &op->targets[i];

		if (!target_is_due(target, moment))
			continue;
		if (moment == AFTER && op->record.blocking && target->host) {
			take_from_host(op, i);
			continue;
		}

		cl_int status = queue_target(op, target, &target->stagings[moment], next);
		if (status != CL_SUCCESS)
			snapshots_give_up(op, status);
		else
			next = (struct order){1, &op->last_read, NULL};
	}
	/* With no read behind it, the command itself is the last to touch the memory. */
	if (moment == AFTER && next.waits == order->waits)
		op->last_read = NULL;
}

/* The ledgers must get the results of launches that ran ahead in the order of the launches. */
static void land_ahead(struct operation *op, size_t index)
{
	HELD struct operation *earlier = flights_find(op->targets[index].since);

	if (earlier)
		landing_wait(earlier);
}

void snapshots_land(struct operation *op)
{
	if (op->snapshots)
		pointers_drop_unreached(op);
	for (size_t i = 0; i < op->record.access_count; i++) {
		if (op->runs_ahead && op->snapshots)
			land_ahead(op, i);
		for (enum moment moment = BEFORE; moment <= AFTER; moment++) {
			if (op->targets[i].stagings[moment].data && op->snapshots)
				read_target(op, i, moment, &(struct order){0});
			staging_free(&op->targets[i].stagings[moment]);
		}
	}
}
