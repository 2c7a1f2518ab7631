/*
 * Planted races, each with a twin that is correctly ordered:
 *
 *	races racy|ordered [NAME...]
 *
 * Without names it runs all. The racy ones are defined only while a recording keeps their commands
 * apart.
 */
#include <pthread.h>
#include <sys/mman.h>

#include "tests/programs/support/racing.h"

static void write_launch(void)
{
	cl_mem buffer = fresh();

	consume(other(), buffer, if_ordered(upload(cl.queue, buffer)));
}

static void launch_read(void)
{
	cl_mem buffer = fresh();

	produce(cl.queue, buffer, NULL);
	CHECK(ordered ? clFinish(cl.queue) : clFlush(cl.queue));
	download(other(), buffer);
}

static void barrier(void)
{
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	cl_mem buffer = fresh();

	produce(queue, buffer, NULL);
	CHECK((ordered ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(queue, 0, NULL,
										     NULL));
	consume(queue, buffer, NULL);
	CHECK(clFinish(queue));
}

/* The twin's launches write different halves, which needs no order. */
static void halves(void)
{
	cl_mem buffer = fresh();

	produce_part(cl.queue, buffer, 0, ITEMS / 2 + (ordered ? 0 : 16), NULL);
	produce_part(other(), buffer, ITEMS / 2, ITEMS / 2, NULL);
}

static void sub_buffers(void)
{
	cl_mem parent = new_buffer(0, 3 * ITEMS, 0), copy = fresh();

	CHECK(clEnqueueFillBuffer(cl.queue, sub_buffer(parent, BYTES, BYTES), host, 4, 0, BYTES, 0,
				  NULL, NULL));
	CHECK(clEnqueueCopyBuffer(other(), parent, copy, 2 * BYTES - !ordered, 0, BYTES, 0, NULL,
				  NULL));
}

/* The twin's rectangles lie side by side, so that their rows alternate. */
static void rectangles(void)
{
	const size_t zero[3] = {0}, size[] = {32, 8, 1};
	cl_mem buffer = fresh();
	char rows[32 * 8];

	CHECK(clEnqueueWriteBufferRect(cl.queue, buffer, CL_FALSE, zero, zero, size, 64, 0, 0, 0,
				       host, 0, NULL, NULL));
	CHECK(clEnqueueReadBufferRect(other(), buffer, CL_TRUE, (size_t[]){32 - !ordered, 3, 0},
				      zero, size, 64, 0, 0, 0, rows, 0, NULL, NULL));
}

static void images(void)
{
	const size_t size[] = {8, 8, 1};
	cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
	cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 16, 16};
	cl_mem image = CREATE(clCreateImage, cl.context, 0, &format, &description, NULL);

	CHECK(clEnqueueWriteImage(cl.queue, image, CL_FALSE, (size_t[3]){0}, size, 0, 0, host, 0,
				  NULL, NULL));
	CHECK(clEnqueueCopyImageToBuffer(other(), image, fresh(), (size_t[]){8 - !ordered, 2, 0},
					 size, 0, 0, NULL, NULL));
}

static void svm(void)
{
	cl_uint values[ITEMS];
	cl_event filled;

	require(svm_capabilities(), "SVM");
	void *shared = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, BYTES, 0);
	CHECK(clEnqueueSVMMemFill(cl.queue, shared, host, 4, BYTES, 0, NULL, &filled));
	CHECK(clEnqueueSVMMemcpy(other(), CL_TRUE, values, shared, BYTES, AFTER(filled)));
}

/* The launch that is issued first runs last, if the host waits before it opens the gate. */
static void user_event(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context);
	cl_mem buffer = fresh();

	consume(cl.queue, buffer, gate);
	cl_event produced = produce(other(), buffer, NULL);
	if (ordered)
		wait_for(produced);
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void polling(void)
{
	cl_mem buffer = fresh();
	cl_event event = upload(cl.queue, buffer);

	CHECK(clFlush(cl.queue));
	while (ordered && INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS))
		sched_yield();
	CHECK(clEnqueueFillBuffer(other(), buffer, host, 4, 0, BYTES, 0, NULL, NULL));
}

static void open_gate(cl_event event, cl_int status, void *gate)
{
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void callback(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), copied;
	cl_mem buffer = fresh();

	CHECK(clEnqueueCopyBuffer(other(), buffer, fresh(), 0, 0, BYTES, 1, &gate, NULL));
	CHECK(clEnqueueCopyBuffer(cl.queue, fresh(), buffer, 0, 0, BYTES, 0, NULL, &copied));
	CHECK(clSetEventCallback(copied, ordered ? CL_COMPLETE : CL_SUBMITTED, open_gate, gate));
	CHECK(clFlush(cl.queue));
	CHECK(clFinish(other()));
}

struct handover {
	cl_mem buffer;
	cl_event event;
};

static void *take_over(void *data)
{
	struct handover *handover = data;

	if (ordered)
		wait_for(handover->event);
	download(other(), handover->buffer);
	return NULL;
}

static void hand_over(bool finishes)
{
	struct handover handover = {fresh()};
	pthread_t thread;

	handover.event = upload(cl.queue, handover.buffer);
	CHECK(finishes ? clFinish(cl.queue) : clFlush(cl.queue));
	if (pthread_create(&thread, NULL, take_over, &handover) || pthread_join(thread, NULL))
		die("no thread");
}

static void threads(void)
{
	hand_over(false);
}

/* Right either way, but only the twin's order can be seen. */
static void thread_locks(void)
{
	hand_over(true);
}

/* OpenCL 1.2 lets a blocking write return as soon as it has copied its source. */
static void blocking_write(void)
{
	cl_mem buffer = fresh();

	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL));
	if (ordered)
		CHECK(clFinish(cl.queue));
	download(other(), buffer);
}

static void *map(cl_mem buffer, cl_map_flags flags)
{
	return CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL,
		      NULL);
}

static cl_event unmap(cl_mem buffer, void *pointer)
{
	cl_event event;

	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, pointer, 0, NULL, &event));
	return event;
}

/* A launch may read what is mapped for reading. */
static void still_mapped(void)
{
	cl_mem buffer = fresh();
	void *pointer = map(buffer, ordered ? CL_MAP_READ : CL_MAP_WRITE);

	consume(cl.queue, buffer, NULL);
	unmap(buffer, pointer);
}

static void written_while_mapped(void)
{
	cl_mem buffer = fresh();
	void *pointer = map(buffer, CL_MAP_READ);

	if (ordered)
		unmap(buffer, pointer);
	produce(cl.queue, buffer, NULL);
}

static void unmap_read(void)
{
	cl_mem buffer = fresh();
	cl_uint *values = map(buffer, CL_MAP_WRITE);

	values[0] = 7;
	cl_event unmapped = unmap(buffer, values);
	if (ordered)
		wait_for(unmapped);
	download(other(), buffer);
}

static void source_changed(void)
{
	cl_uint values[ITEMS] = {0};
	cl_event written = upload_from(cl.queue, fresh(), values, BYTES);

	if (ordered)
		wait_for(written);
	values[100]++;
	CHECK(clFinish(cl.queue));
}

static void source_unmapped(void)
{
	void *pages = mmap(NULL, MIB(1), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	upload_from(cl.queue, new_buffer(0, MIB(1) / 4, 0), pages, MIB(1));
	if (ordered)
		CHECK(clFinish(cl.queue));
	munmap(pages, MIB(1));
}

/* Waiting for another queue does not help; changing bytes between the rows does no harm. */
static void source_rows(void)
{
	cl_uint rows[4][8] = {0};

	CHECK(clEnqueueWriteBufferRect(cl.queue, fresh(), CL_FALSE, (size_t[3]){0},
				       (size_t[]){4, 1, 0}, (size_t[]){16, 3, 1}, 0, 0,
				       sizeof *rows, 0, rows, 0, NULL, NULL));
	CHECK(clFinish(other()));
	rows[3][ordered ? 5 : 4]++;
	CHECK(clFinish(cl.queue));
}

/* Right either way: later commands of the same queue change the sources. */
static void source_reused(void)
{
	cl_uint values[ITEMS] = {0};
	cl_mem buffer = fresh();

	upload_from(cl.queue, buffer, values, BYTES);
	produce(cl.queue, buffer, NULL);
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 0, BYTES, values, 0, NULL, NULL));
	CHECK(clFinish(cl.queue));

	cl_mem over_host = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, BYTES, values);
	upload_from(cl.queue, buffer, values, BYTES);
	produce(cl.queue, over_host, NULL);
	CHECK(clFinish(cl.queue));
	CHECK(clReleaseMemObject(over_host));
}

/* It comes last, and nothing finishes its queue. */
static void never_awaited(void)
{
	static cl_uint values[ITEMS];
	cl_event earlier = upload(cl.queue, fresh()), later;

	CHECK(clEnqueueReadBuffer(cl.queue, fresh(), CL_FALSE, 0, BYTES, values, 0, NULL, NULL));
	CHECK(clEnqueueMarkerWithWaitList(cl.queue, 0, NULL, &later));
	wait_for(ordered ? later : earlier);
}

#define RACE(name) \
	{ \
#name, name \
	}

static const struct scenario races[] = {
	RACE(write_launch),    RACE(launch_read),
	RACE(barrier),	       RACE(halves),
	RACE(sub_buffers),     RACE(rectangles),
	RACE(images),	       RACE(svm),
	RACE(user_event),      RACE(polling),
	RACE(callback),	       RACE(threads),
	RACE(thread_locks),    RACE(blocking_write),
	RACE(still_mapped),    RACE(written_while_mapped),
	RACE(unmap_read),      RACE(source_changed),
	RACE(source_unmapped), RACE(source_rows),
	RACE(source_reused),   RACE(never_awaited),
};

static void run_race(const struct scenario *race)
{
	race->run();
	if (race->run != never_awaited)
		finish_queues();
}

int main(int argc, char **argv)
{
	if (argc < 2)
		die("usage: races racy|ordered [NAME...]");
	ordered = strcmp(argv[1], "ordered") == 0;
	count_from(host, ITEMS, 5);
	open_device();
	for (size_t i = 0; i < COUNT_OF(races); i++) {
		bool wanted = argc == 2;

		for (int word = 2; word < argc; word++)
			wanted |= strcmp(argv[word], races[i].name) == 0;
		if (wanted)
			run_race(&races[i]);
	}
	return 0;
}
