/* Images of every type and format, and samplers. */
#include "tests/programs/support/support.h"

/* Odd sizes, so that a runtime has reason to pad the rows. */
enum {
	WIDTH = 5,
	HEIGHT = 3,
	DEPTH = 2,
	PIXELS = WIDTH * HEIGHT * DEPTH
};

static const cl_image_format words = {CL_RGBA, CL_UNSIGNED_INT32};
static const size_t origin[3], plane[] = {WIDTH, HEIGHT, 1};
static const cl_image_desc flat = {
	.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};

/* IMAGE, PLACE, READ and WRITE are given as options. */
static const char convert_source[] =
	"#ifdef cl_khr_3d_image_writes\n"
	"#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
	"#endif\n" TUNABLE(kernel void convert(read_only IMAGE from, write_only IMAGE to) {
		int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
		WRITE(to, PLACE, READ(from, PLACE) / FACTOR);
	});

static cl_kernel convert_kernel(const char *type, const char *place, const char *suffix)
{
	char options[256];

	snprintf(options, sizeof options,
		 "-DIMAGE=%s -DPLACE=%s -DREAD=read_image%s -DWRITE=write_image%s", type, place,
		 suffix, suffix);
	return new_kernel(convert_source, "convert", options);
}

static cl_kernel flat_kernel(const char *suffix)
{
	return convert_kernel("image2d_t", "at.xy", suffix);
}

static void require_images(void)
{
	require(DEVICE_INFO(cl_bool, CL_DEVICE_IMAGE_SUPPORT), "images");
}

/* Read as half or float, these bytes make ordinary numbers. */
static void *some_pixels(void)
{
	static _Alignas(4096) unsigned char bytes[4096];

	for (size_t i = 0; i < sizeof bytes; i++)
		bytes[i] = (unsigned char)(0x30 + i * 7 % 23);
	return bytes;
}

static cl_mem new_image(cl_mem_flags flags, const cl_image_format *format,
			const cl_image_desc *shape)
{
	require_images();
	return CREATE(clCreateImage, cl.context, flags | CL_MEM_COPY_HOST_PTR, format, shape,
		      some_pixels());
}

static void convert(cl_kernel kernel, cl_mem from, cl_mem to, const size_t *size)
{
	SET_ARG(kernel, 0, from);
	SET_ARG(kernel, 1, to);
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 3, NULL, size, NULL, 0, NULL, NULL));
}

static void print_image(cl_mem image, const size_t *size)
{
	cl_uint4 pixels[PIXELS] = {0};

	CHECK(clEnqueueReadImage(cl.queue, image, CL_TRUE, origin, size, 0, 0, pixels, 0, NULL,
				 NULL));
	print_bytes("image", pixels, sizeof pixels);
}

static void types(void)
{
	static const struct {
		cl_mem_object_type type;
		const char *name, *place;
		size_t size[3], layers;
	} all[] = {
		{CL_MEM_OBJECT_IMAGE1D, "image1d_t", "at.x", {WIDTH, 1, 1}, 0},
		{CL_MEM_OBJECT_IMAGE1D_ARRAY,
		 "image1d_array_t",
		 "at.xy",
		 {WIDTH, HEIGHT, 1},
		 HEIGHT},
		{CL_MEM_OBJECT_IMAGE2D, "image2d_t", "at.xy", {WIDTH, HEIGHT, 1}, 0},
		{CL_MEM_OBJECT_IMAGE2D_ARRAY,
		 "image2d_array_t",
		 "at",
		 {WIDTH, HEIGHT, DEPTH},
		 DEPTH},
		{CL_MEM_OBJECT_IMAGE3D, "image3d_t", "at", {WIDTH, HEIGHT, DEPTH}, 0},
	};

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		cl_image_desc shape = {.image_type = all[i].type,
				       .image_width = WIDTH,
				       .image_height = all[i].size[1],
				       .image_depth = all[i].size[2],
				       .image_array_size = all[i].layers};

		if (all[i].type == CL_MEM_OBJECT_IMAGE3D &&
		    !has_extension("cl_khr_3d_image_writes"))
			continue;

		cl_mem from = new_image(CL_MEM_READ_ONLY, &words, &shape);
		cl_mem to = new_image(CL_MEM_WRITE_ONLY, &words, &shape);
		convert(convert_kernel(all[i].name, all[i].place, "ui"), from, to, all[i].size);
		print_image(to, all[i].size);
	}
}

static void formats(void)
{
	cl_image_format all[512];
	cl_uint count;

	require_images();
	CHECK(clGetSupportedImageFormats(cl.context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
					 COUNT_OF(all), all, &count));

	cl_kernel floats = flat_kernel("f"), ints = flat_kernel("i"), uints = flat_kernel("ui");
	for (cl_uint i = 0; i < count; i++) {
		cl_channel_type type = all[i].image_channel_data_type;
		cl_kernel kernel = floats;

		if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32)
			kernel = ints;
		else if (type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32)
			kernel = uints;
		else if (all[i].image_channel_order == CL_DEPTH)
			kernel = convert_kernel("image2d_depth_t -cl-std=CL2.0", "at.xy", "f");

		cl_mem to = new_image(0, &all[i], &flat);
		convert(kernel, new_image(0, &all[i], &flat), to, plane);
		print_image(to, plane);
	}
}

static void over_buffer(const char *type, const char *place, cl_image_desc shape, size_t count)
{
	size_t size[] = {WIDTH, MAX(shape.image_height, 1), 1};
	cl_mem buffers[2], images[2];

	require_images();
	for (size_t i = 0; i < 2; i++) {
		shape.buffer = buffers[i] = new_buffer(0, count, 100);
		images[i] = CREATE(clCreateImage, cl.context, 0, &words, &shape, NULL);
	}
	launch(advance_kernel(buffers[0]), count);
	convert(convert_kernel(type, place, "ui"), images[0], images[1], size);
	launch(advance_kernel(buffers[1]), count);
	print_buffer("buffer", buffers[1]);
}

static void row_over_buffer(void)
{
	cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH};

	over_buffer("image1d_buffer_t", "at.x", shape, ITEMS);
}

static void plane_over_buffer(void)
{
	cl_image_desc shape = flat;

	require(has_extension("cl_khr_image2d_from_buffer"), "cl_khr_image2d_from_buffer");
	shape.image_row_pitch = sizeof(cl_uint4) * WIDTH *
				DEVICE_INFO(cl_uint, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) * 2;
	over_buffer("image2d_t", "at.xy", shape, shape.image_row_pitch * HEIGHT / sizeof(cl_uint));
}

/* The host's rows are longer than the image's. */
static void padded_rows(void)
{
	cl_image_desc shape = flat;

	shape.image_row_pitch = 8 * sizeof(cl_uint4);
	cl_mem from = new_image(0, &words, &shape);
	cl_mem to = CREATE(clCreateImage, cl.context, CL_MEM_USE_HOST_PTR, &words, &shape,
			   some_pixels());

	convert(flat_kernel("ui"), from, to, plane);
	print_image(to, plane);
}

static void hidden_from_host(void)
{
	cl_mem to = new_image(CL_MEM_HOST_NO_ACCESS, &words, &flat);
	cl_mem visible = new_image(0, &words, &flat);

	convert(flat_kernel("ui"), new_image(CL_MEM_HOST_WRITE_ONLY, &words, &flat), to, plane);
	CHECK(clEnqueueCopyImage(cl.queue, to, visible, origin, origin, plane, 0, NULL, NULL));
	print_image(visible, plane);
}

static void old_calls(void)
{
	require_images();

	cl_mem from = CREATE(clCreateImage2D, cl.context, CL_MEM_COPY_HOST_PTR, &words, WIDTH,
			     HEIGHT, 0, some_pixels());
	cl_mem volume = CREATE(clCreateImage3D, cl.context, CL_MEM_COPY_HOST_PTR, &words, WIDTH,
			       HEIGHT, DEPTH, 0, 0, some_pixels());
	cl_mem to = new_image(0, &words, &flat);

	CHECK(clEnqueueCopyImage(cl.queue, volume, from, (size_t[]){0, 0, 1}, origin, plane, 0,
				 NULL, NULL));
	convert(flat_kernel("ui"), from, to, plane);
	print_image(to, plane);
}

/* A launch follows each of four changes to a corner of its input. */
static void transfers(void)
{
	static const size_t at[] = {2, 1, 0}, corner[] = {3, 2, 1};
	cl_mem from = new_image(0, &words, &flat), to = new_image(0, &words, &flat);
	cl_mem buffer = new_buffer(0, ITEMS, 3000);
	cl_kernel kernel = flat_kernel("ui");
	cl_uint values[ITEMS];
	size_t pitch;

	count_from(values, ITEMS, 1000);
	CHECK(clEnqueueWriteImage(cl.queue, from, CL_FALSE, at, corner, 64, 0, values, 0, NULL,
				  NULL));
	convert(kernel, from, to, plane);
	CHECK(clEnqueueFillImage(cl.queue, from, values + 100, at, corner, 0, NULL, NULL));
	convert(kernel, from, to, plane);
	CHECK(clEnqueueCopyBufferToImage(cl.queue, buffer, from, 16, at, corner, 0, NULL, NULL));
	convert(kernel, from, to, plane);

	cl_uint *mapped = CREATE(clEnqueueMapImage, cl.queue, from, CL_TRUE, CL_MAP_WRITE, at,
				 corner, &pitch, NULL, 0, NULL, NULL);
	count_from(mapped, 12, 4000);
	count_from(mapped + pitch / sizeof *mapped, 12, 4012);
	CHECK(clEnqueueUnmapMemObject(cl.queue, from, mapped, 0, NULL, NULL));
	convert(kernel, from, to, plane);
	CHECK(clEnqueueCopyImageToBuffer(cl.queue, to, buffer, origin, plane, 32, 0, NULL, NULL));
	print_buffer("buffer", buffer);
}

static void sample_with(cl_sampler sampler)
{
	static const char source[] = TUNABLE(kernel void probe(
		read_only image2d_t image, sampler_t sampler, global float4 * out) {
		float along = get_global_id(0) * 0.21f - 1.3f;
		out[get_global_id(0)] = read_imagef(image, sampler, (float2)(along, 0.6f)) * FACTOR;
	});
	static cl_kernel kernel;
	cl_mem out = new_buffer(0, ITEMS, 0);

	if (!kernel)
		kernel = new_kernel(source, "probe", NULL);
	cl_mem image = new_image(0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &flat);
	SET_ARG(kernel, 0, image);
	SET_ARG(kernel, 1, sampler);
	SET_ARG(kernel, 2, out);
	launch(kernel, ITEMS / 4);
	print_buffer("sampled", out);
	CHECK(clReleaseSampler(sampler));
}

static void samplers(void)
{
	static const cl_addressing_mode modes[] = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
						   CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};

	require_images();
	for (cl_filter_mode filter = CL_FILTER_NEAREST; filter <= CL_FILTER_LINEAR; filter++)
		for (cl_bool normalized = 0; normalized <= 1; normalized++)
			for (size_t i = 0; i < (normalized ? 4 : 2); i++)
				sample_with(CREATE(clCreateSampler, cl.context, normalized,
						   modes[i], filter));
}

/* What the list leaves out has a default: normalized coordinates, clamped. */
static void sampler_properties(void)
{
	cl_sampler_properties properties[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};

	require_images();
	require(platform_version() >= 200, "OpenCL 2.0");
	sample_with(CREATE(clCreateSamplerWithProperties, cl.context, properties));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"types", types},
		{"formats", formats},
		{"row-over-buffer", row_over_buffer},
		{"plane-over-buffer", plane_over_buffer},
		{"padded-rows", padded_rows},
		{"hidden-from-host", hidden_from_host},
		{"old-calls", old_calls},
		{"transfers", transfers},
		{"samplers", samplers},
		{"sampler-properties", sampler_properties},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
