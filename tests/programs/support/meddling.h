/*
 * What the injectors among these programs do to the calls that they pass on. Each is steered by
 * variables whose names start with its own prefix, MEDDLER:
 *
 *   _ADD     text to append to the options of builds and compiles
 *   _LINK    likewise for links
 *   _CUT     text to cut out of the options
 *   _PREFIX  text to put in front of each source
 *   _QUEUE   queue properties to toggle, as a number
 *
 * Define NEXT(name) as the function to pass a call on to, then include this once.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/driver/driver.h"

#define OPTIONS_MAX 4096

typedef void CL_CALLBACK build_callback(cl_program, void *);

static const char *told(const char *name)
{
	return getenv(name) ? getenv(name) : "";
}

static const char *meddled(const char *options, const char *added, char room[OPTIONS_MAX])
{
	const char *cut = told(MEDDLER "_CUT"), *own = options ? options : "";
	const char *at = *cut ? strstr(own, cut) : NULL;

	snprintf(room, OPTIONS_MAX, "%.*s%s%s%s", at ? (int)(at - own) : OPTIONS_MAX, own,
		 at ? at + strlen(cut) : "", *added ? " " : "", added);
	return room;
}

static cl_int meddle_build(cl_program program, cl_uint count, const cl_device_id *devices,
			   const char *options, build_callback *callback, void *data)
{
	char room[OPTIONS_MAX];

	return NEXT(clBuildProgram)(program, count, devices,
				    meddled(options, told(MEDDLER "_ADD"), room), callback, data);
}

static cl_int meddle_compile(cl_program program, cl_uint count, const cl_device_id *devices,
			     const char *options, cl_uint header_count, const cl_program *headers,
			     const char **names, build_callback *callback, void *data)
{
	char room[OPTIONS_MAX];

	return NEXT(clCompileProgram)(program, count, devices,
				      meddled(options, told(MEDDLER "_ADD"), room), header_count,
				      headers, names, callback, data);
}

static cl_program meddle_link(cl_context context, cl_uint count, const cl_device_id *devices,
			      const char *options, cl_uint input_count, const cl_program *inputs,
			      build_callback *callback, void *data, cl_int *status)
{
	char room[OPTIONS_MAX];

	return NEXT(clLinkProgram)(context, count, devices,
				   meddled(options, told(MEDDLER "_LINK"), room), input_count,
				   inputs, callback, data, status);
}

static cl_program meddle_source(cl_context context, cl_uint count, const char **strings,
				const size_t *lengths, cl_int *status)
{
	const char *prefix = told(MEDDLER "_PREFIX"), *pieces[count + 1];
	size_t sizes[count + 1];

	if (!*prefix)
		return NEXT(clCreateProgramWithSource)(context, count, strings, lengths, status);
	for (cl_uint i = 0; i <= count; i++) {
		pieces[i] = i ? strings[i - 1] : prefix;
		sizes[i] = i && lengths ? lengths[i - 1] : 0;
	}
	return NEXT(clCreateProgramWithSource)(context, count + 1, pieces, sizes, status);
}

static cl_command_queue meddle_queue(cl_context context, cl_device_id device,
				     cl_command_queue_properties properties, cl_int *status)
{
	return NEXT(clCreateCommandQueue)(
		context, device, properties ^ strtoul(told(MEDDLER "_QUEUE"), NULL, 0), status);
}

#define MEDDLED(X) \
	X(clBuildProgram, meddle_build) \
	X(clCompileProgram, meddle_compile) \
	X(clLinkProgram, meddle_link) \
	X(clCreateProgramWithSource, meddle_source) \
	X(clCreateCommandQueue, meddle_queue)
