/*
 * Does what its arguments say, one statement each, so that a test can make two runs differ in just
 * one respect. Buffers hold floats and are named by a letter. "@2 read a" is done by thread 2;
 * the threads take turns in the order of the statements.
 *
 *   build FLAGS          later launches use a program built with these flags
 *   new a COUNT          a buffer that nothing has written
 *   part s a FROM COUNT  a sub-buffer
 *   over a COUNT         a buffer of ones over host memory; `touch a INDEX VALUE` changes that
 *   write a FIRST        a[i] = FIRST + i
 *   poke a INDEX VALUE   writes one element; `edit` does the same through a map of all
 *   revise a INDEX VALUE as `edit`, through a map for reading and writing
 *   renew a INDEX VALUE  as `edit`, through a map that invalidates
 *   copy a b             from a to b; `paint` does the same by way of an image
 *   echo a b             likewise by way of the host
 *   amend a b VALUE [SHIFT]  likewise, with VALUE in the first element and the rest rotated
 *   shift a b BYTES      likewise, moved up by so many bytes, or down if negative
 *   read a [COUNT]       `map` does the same through a map
 *   run KERNEL GLOBAL[/LOCAL] ARGUMENT...
 *   loop COUNT           repeats the rest
 */
#include <ctype.h>
#include <pthread.h>

#include "tests/programs/support/support.h"

#define THREADS 4
#define MAX_WORDS 8
#define IMAGE_WIDTH ((size_t)16)

/* -DROUND changes the last bits of `scale` and `sums`; -DFAULT, a value of `relay` and `add`. */
static const char source[] =
	"#ifdef ROUND\n#define BIAS 0x1.000002p0f\n#else\n#define BIAS 1.0f\n#endif\n"
	"#ifndef FAULT\n#define FAULT 0\n#endif\n"
	"kernel void scale(global float *out, global const float *in, float factor)\n"
	"{ size_t i = get_global_id(0); out[i] = in[i] * factor * BIAS; }\n"
	"kernel void relay(global float *out, global const float *in)\n"
	"{ size_t i = get_global_id(0); out[i] = fmax(in[i], 0.0f) + (i == 7 ? FAULT : 0); }\n"
	"kernel void relay_too(global float *out, global const float *in)\n"
	"{ size_t i = get_global_id(0); out[i] = in[i]; }\n"
	"kernel void sums(global float *out, global const float *in, float each)\n"
	"{ size_t i = get_global_id(0), n = each; out[i] = 0;\n"
	"  for (size_t j = 0; j < n; j++) out[i] += in[i * n + j] * BIAS; }\n"
	"kernel void add(global float *a, float from, float term)\n"
	"{ size_t i = (size_t)from + get_global_id(0); a[i] += term + (i == 7 ? FAULT : 0); }\n"
	"kernel void points(global float3 *out, global const float4 *in)\n"
	"{ size_t i = get_global_id(0); out[i] = in[i].xyz; }\n";

static struct {
	cl_mem handle;
	size_t count;
	float *host;
} buffers[26];
static cl_program program;
static char **statements;
static size_t statement_count, turn, loop_start, loops_left;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_passed = PTHREAD_COND_INITIALIZER;

#define BUFFER(word) (buffers[*(word) - 'a'])
#define BYTES_OF(word) (BUFFER(word).count * sizeof(float))

static size_t count_in(const char *word)
{
	return strtoul(word, NULL, 10);
}

static void do_build(char **words)
{
	program = build(new_program(source), words[0] ? words[0] : "");
}

static void do_new(char **words)
{
	BUFFER(words[0]).count = count_in(words[1]);
	BUFFER(words[0]).handle = CREATE(clCreateBuffer, cl.context, 0, BYTES_OF(words[0]), NULL);
}

static void do_over(char **words)
{
	size_t count = BUFFER(words[0]).count = count_in(words[1]);
	float *host = BUFFER(words[0]).host = aligned_alloc(KIB(4), KIB(4) * count);

	for (size_t i = 0; i < count; i++)
		host[i] = 1;
	BUFFER(words[0]).handle =
		CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, BYTES_OF(words[0]), host);
}

static void do_touch(char **words)
{
	CHECK(clFinish(cl.queue));
	BUFFER(words[0]).host[count_in(words[1])] = strtof(words[2], NULL);
}

static void do_part(char **words)
{
	BUFFER(words[0]).count = count_in(words[3]);
	BUFFER(words[0]).handle = sub_buffer(
		BUFFER(words[1]).handle, count_in(words[2]) * sizeof(float), BYTES_OF(words[0]));
}

static void put(const char *name, size_t from, size_t count, const float *values)
{
	CHECK(clEnqueueWriteBuffer(cl.queue, BUFFER(name).handle, CL_TRUE, from * sizeof(float),
				   count * sizeof(float), values, 0, NULL, NULL));
}

static float *get(const char *name, size_t count)
{
	float *values = calloc(count, sizeof(float));

	CHECK(clEnqueueReadBuffer(cl.queue, BUFFER(name).handle, CL_TRUE, 0, count * sizeof(float),
				  values, 0, NULL, NULL));
	return values;
}

static void do_write(char **words)
{
	size_t count = BUFFER(words[0]).count;
	float *values = calloc(count, sizeof(float));

	for (size_t i = 0; i < count; i++)
		values[i] = strtof(words[1], NULL) + (float)i;
	put(words[0], 0, count, values);
	free(values);
}

static void do_poke(char **words)
{
	put(words[0], count_in(words[1]), 1, &(float){strtof(words[2], NULL)});
}

static void map_with(char **words, cl_map_flags flags)
{
	cl_mem buffer = BUFFER(words[0]).handle;
	float *values = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, flags, 0,
			       BYTES_OF(words[0]), 0, NULL, NULL);

	if (words[1])
		values[count_in(words[1])] = strtof(words[2], NULL);
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, values, 0, NULL, NULL));
}

static void do_map(char **words)
{
	map_with(words, words[1] ? CL_MAP_WRITE : CL_MAP_READ);
}

static void do_revise(char **words)
{
	map_with(words, CL_MAP_READ | CL_MAP_WRITE);
}

static void do_renew(char **words)
{
	map_with(words, CL_MAP_WRITE_INVALIDATE_REGION);
}

static void do_copy(char **words)
{
	CHECK(clEnqueueCopyBuffer(cl.queue, BUFFER(words[0]).handle, BUFFER(words[1]).handle, 0, 0,
				  BYTES_OF(words[0]), 0, NULL, NULL));
}

/* Into the right half of an image, so that the rows have gaps. */
static void do_paint(char **words)
{
	size_t origin[] = {IMAGE_WIDTH, 0, 0},
	       region[] = {IMAGE_WIDTH, BUFFER(words[0]).count / IMAGE_WIDTH, 1};
	cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 2 * IMAGE_WIDTH, region[1]};
	cl_image_format format = {CL_R, CL_FLOAT};
	cl_mem image = CREATE(clCreateImage, cl.context, 0, &format, &shape, NULL);

	CHECK(clEnqueueCopyBufferToImage(cl.queue, BUFFER(words[0]).handle, image, 0, origin,
					 region, 0, NULL, NULL));
	CHECK(clEnqueueCopyImageToBuffer(cl.queue, image, BUFFER(words[1]).handle, origin, region,
					 0, 0, NULL, NULL));
}

static void do_echo(char **words)
{
	float *values = get(words[0], BUFFER(words[0]).count);

	put(words[1], 0, BUFFER(words[0]).count, values);
	free(values);
}

static void do_amend(char **words)
{
	size_t count = BUFFER(words[0]).count, shift = words[3] ? count_in(words[3]) : 0;
	float *values = get(words[0], count);

	values[0] = strtof(words[2], NULL);
	put(words[1], shift, count - shift, values);
	if (shift)
		put(words[1], 0, shift, values + count - shift);
	free(values);
}

static void do_shift(char **words)
{
	size_t count = BUFFER(words[0]).count, size = count * sizeof(float);
	size_t distance = (size_t)strtol(words[2], NULL, 10);
	float *values = get(words[0], count), *shifted = calloc(count, sizeof(float));

	for (size_t i = 0; i < size; i++)
		if (i + distance < size)
			((char *)shifted)[i + distance] = ((char *)values)[i];
	put(words[1], 0, count, shifted);
	free(values);
	free(shifted);
}

static void do_read(char **words)
{
	free(get(words[0], words[1] ? count_in(words[1]) : BUFFER(words[0]).count));
}

static void do_run(char **words)
{
	const char *slash = strchr(words[1], '/');
	size_t global = count_in(words[1]), local = slash ? count_in(slash + 1) : 1;

	if (!program)
		do_build((char *[]){NULL});

	cl_kernel kernel = CREATE(clCreateKernel, program, words[0]);
	for (cl_uint i = 0; words[2 + i]; i++)
		if (isalpha((unsigned char)*words[2 + i]))
			SET_ARG(kernel, i, BUFFER(words[2 + i]).handle);
		else
			SET_ARG(kernel, i, strtof(words[2 + i], NULL));
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
	CHECK(clReleaseKernel(kernel));
}

static void do_loop(char **words)
{
	loop_start = turn + 1;
	loops_left = count_in(words[0]) - 1;
}

static void obey(const char *statement)
{
	static const struct {
		const char *name;
		void (*run)(char **words);
	} verbs[] = {
		{"build", do_build}, {"new", do_new},	  {"part", do_part},
		{"write", do_write}, {"poke", do_poke},	  {"edit", do_map},
		{"map", do_map},     {"copy", do_copy},	  {"paint", do_paint},
		{"echo", do_echo},   {"read", do_read},	  {"run", do_run},
		{"loop", do_loop},   {"over", do_over},	  {"touch", do_touch},
		{"amend", do_amend}, {"renew", do_renew}, {"revise", do_revise},
		{"shift", do_shift},
	};
	char text[256], *words[MAX_WORDS + 1] = {0}, *rest = text;
	size_t verb = 0;

	snprintf(text, sizeof text, "%s", statement + (*statement == '@' ? 3 : 0));
	for (size_t i = 0; i < MAX_WORDS; i++)
		words[i] = strsep(&rest, " ");
	while (strcmp(verbs[verb].name, words[0]) != 0)
		if (++verb == COUNT_OF(verbs))
			die("no such statement: %s", statement);
	verbs[verb].run(words + 1);
}

static void *take_turns(void *own)
{
	pthread_mutex_lock(&lock);
	while (turn < statement_count) {
		const char *statement = statements[turn];

		if ((*statement == '@' ? statement[1] - '0' : 0) != (intptr_t)own) {
			pthread_cond_wait(&turn_passed, &lock);
			continue;
		}
		obey(statement);
		if (++turn == statement_count && loops_left--)
			turn = loop_start;
		pthread_cond_broadcast(&turn_passed);
	}
	pthread_mutex_unlock(&lock);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	intptr_t count = 1;

	statements = argv + 1;
	statement_count = (size_t)argc - 1;
	for (size_t i = 0; i < statement_count; i++)
		if (*statements[i] == '@')
			count = MAX(count, statements[i][1] - '0' + 1);
	if (count > THREADS)
		die("too many threads");
	open_device();
	for (intptr_t i = 1; i < count; i++)
		pthread_create(&threads[i], NULL, take_turns, (void *)i);
	take_turns(NULL);
	for (intptr_t i = 1; i < count; i++)
		pthread_join(threads[i], NULL);
	CHECK(clFinish(cl.queue));
	return 0;
}
