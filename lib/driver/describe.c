/* The clGet*Info queries behind each record. A query that fails leaves 0 or an empty text. */
#include "lib/driver/describe.h"

#include <ctype.h>

/* Trims the spaces that drivers pad with, and blanks the control characters that a name forbids. */
static const char *clean_name(char *text)
{
	if (!text)
		return NULL;

	size_t length = strlen(text);
	for (size_t i = 0; i < length; i++)
		if ((unsigned char)text[i] < ' ' || text[i] == 0x7f ||
		    ((unsigned char)text[i] == 0xc2 && (unsigned char)text[i + 1] < 0xa0))
			text[i] = ' ';
	while (length && text[length - 1] == ' ')
		text[--length] = '\0';
	return text + strspn(text, " ");
}

/* Asks `function` for the size of a string and then for the string. Yields "" if either fails. */
#define QUERY_TEXT(arena, function, ...) \
	__extension__({ \
		size_t size_ = 0; \
		if (function(__VA_ARGS__, 0, NULL, &size_) != CL_SUCCESS) \
			size_ = 0; \
		char *text_ = arena_alloc(arena, size_ + 1, 1); \
		if (text_ && size_ && function(__VA_ARGS__, size_, text_, NULL) != CL_SUCCESS) \
			text_[0] = '\0'; \
		text_; \
	})

const char *describe_build_text(const cl_icd_dispatch *cl, cl_program program, cl_device_id device,
				cl_program_build_info query, struct arena *arena)
{
	return QUERY_TEXT(arena, cl->clGetProgramBuildInfo, program, device, query);
}

static const char *device_text(const cl_icd_dispatch *cl, cl_device_id device, cl_device_info query,
			       struct arena *arena)
{
	return clean_name(QUERY_TEXT(arena, cl->clGetDeviceInfo, device, query));
}

static const char *platform_text(const cl_icd_dispatch *cl, cl_platform_id platform,
				 cl_platform_info query, struct arena *arena)
{
	return clean_name(QUERY_TEXT(arena, cl->clGetPlatformInfo, platform, query));
}

static uint64_t device_number(const cl_icd_dispatch *cl, cl_device_id device, cl_device_info query)
{
	union {
		uint32_t narrow;
		uint64_t wide;
	} value = {.wide = 0};
	size_t size = 0;

	if (cl->clGetDeviceInfo(device, query, sizeof value, &value, &size) != CL_SUCCESS)
		return 0;
	return size == sizeof value.narrow ? value.narrow : value.wide;
}

static const char *device_features(const cl_icd_dispatch *cl, cl_device_id device,
				   struct arena *arena)
{
	const char *list = "";
	size_t size = 0;

	if (cl->clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, 0, NULL, &size) != CL_SUCCESS)
		return list;

	cl_name_version *features = arena_alloc(arena, size, 1);
	if (!features || !size ||
	    cl->clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, size, features, NULL))
		return list;
	for (size_t i = 0; list && i < size / sizeof *features; i++)
		list = clean_name(arena_printf(arena, "%s %.*s", list,
					       CL_NAME_VERSION_MAX_NAME_SIZE, features[i].name));
	return list;
}

static const char *device_uuid(const cl_icd_dispatch *cl, cl_device_id device,
			       const char *extensions, struct arena *arena)
{
	uint8_t bytes[CL_UUID_SIZE_KHR];
	const char *text = "";

	if (!has_word(extensions, "cl_khr_device_uuid") ||
	    cl->clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof bytes, bytes, NULL))
		return NULL;
	for (size_t i = 0; text && i < sizeof bytes; i++)
		text = arena_printf(arena, "%s%s%02x", text,
				    i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
	return text;
}

/* The address as `lspci -D` prints it, or NULL. */
static const char *device_pci_address(const cl_icd_dispatch *cl, cl_device_id device,
				      const char *extensions, struct arena *arena)
{
	/* The headers of older distributions lack these queries and their types. */
	enum {
		PCI_BUS_INFO_KHR = 0x410F,
		TOPOLOGY_AMD = 0x4037,
		TOPOLOGY_TYPE_PCIE_AMD = 1
	};
	struct {
		cl_uint domain, bus, device, function;
	} khr;
	struct {
		cl_uint type;
		uint8_t unused[17], bus, device, function;
	} amd;

	if (has_word(extensions, "cl_khr_pci_bus_info") &&
	    !cl->clGetDeviceInfo(device, PCI_BUS_INFO_KHR, sizeof khr, &khr, NULL))
		return arena_printf(arena, "%04x:%02x:%02x.%x", khr.domain, khr.bus, khr.device,
				    khr.function);
	if (has_word(extensions, "cl_amd_device_attribute_query") &&
	    !cl->clGetDeviceInfo(device, TOPOLOGY_AMD, sizeof amd, &amd, NULL) &&
	    amd.type == TOPOLOGY_TYPE_PCIE_AMD)
		return arena_printf(arena, "0000:%02x:%02x.%x", amd.bus, amd.device, amd.function);
	return NULL;
}

bool describe_device(const cl_icd_dispatch *cl, cl_device_id handle, struct device *device,
		     struct arena *arena)
{
	cl_platform_id platform = NULL;

	cl->clGetDeviceInfo(handle, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
	*device = (struct device){
		.id = device->id,
		.name = device_text(cl, handle, CL_DEVICE_NAME, arena),
		.vendor = device_text(cl, handle, CL_DEVICE_VENDOR, arena),
		.version = device_text(cl, handle, CL_DEVICE_VERSION, arena),
		.driver_version = device_text(cl, handle, CL_DRIVER_VERSION, arena),
		.c_version = device_text(cl, handle, CL_DEVICE_OPENCL_C_VERSION, arena),
		.platform = platform_text(cl, platform, CL_PLATFORM_NAME, arena),
		.platform_version = platform_text(cl, platform, CL_PLATFORM_VERSION, arena),
		.extensions = device_text(cl, handle, CL_DEVICE_EXTENSIONS, arena),
		.features = "",
		.type = device_number(cl, handle, CL_DEVICE_TYPE),
		.address_bits = device_number(cl, handle, CL_DEVICE_ADDRESS_BITS),
		.little_endian = device_number(cl, handle, CL_DEVICE_ENDIAN_LITTLE),
		.images = device_number(cl, handle, CL_DEVICE_IMAGE_SUPPORT),
		.compute_units = device_number(cl, handle, CL_DEVICE_MAX_COMPUTE_UNITS),
		.max_work_group = device_number(cl, handle, CL_DEVICE_MAX_WORK_GROUP_SIZE),
		.local_memory = device_number(cl, handle, CL_DEVICE_LOCAL_MEM_SIZE),
		.global_memory = device_number(cl, handle, CL_DEVICE_GLOBAL_MEM_SIZE),
		.max_allocation = device_number(cl, handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
		.base_alignment = device_number(cl, handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
		.single_fp_config = device_number(cl, handle, CL_DEVICE_SINGLE_FP_CONFIG),
		.double_fp_config = device_number(cl, handle, CL_DEVICE_DOUBLE_FP_CONFIG),
		.profile = device_text(cl, handle, CL_DEVICE_PROFILE, arena),
	};
	if (arena->failed)
		return false;
	if (has_word(device->extensions, "cl_khr_fp16"))
		device->half_fp_config = device_number(cl, handle, CL_DEVICE_HALF_FP_CONFIG);
	device->uuid = device_uuid(cl, handle, device->extensions, arena);
	device->pci_address = device_pci_address(cl, handle, device->extensions, arena);

	unsigned version = opencl_version(device->version);
	if (version >= 200)
		device->svm = device_number(cl, handle, CL_DEVICE_SVM_CAPABILITIES);
	if (version >= 300)
		device->features = device_features(cl, handle, arena);
	return !arena->failed;
}

struct bytes describe_context(const cl_icd_dispatch *cl, cl_context context, struct arena *arena)
{
	cl_context_properties list[128];
	size_t size = 0, count = 0;

	if (cl->clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof list, list, &size))
		return (struct bytes){0};

	uint64_t pairs[COUNT_OF(list)];
	for (size_t i = 0; i + 1 < size / sizeof *list && list[i]; i += 2) {
		if (list[i] == CL_CONTEXT_PLATFORM)
			continue;
		pairs[count++] = (uint64_t)list[i];
		pairs[count++] = (uint64_t)list[i + 1];
	}

	const void *copy = count ? arena_copy(arena, pairs, count * sizeof *pairs) : NULL;
	return (struct bytes){copy, copy ? count * sizeof *pairs : 0};
}

static void describe_parameter(const cl_icd_dispatch *cl, cl_kernel kernel, cl_uint index,
			       struct parameter *parameter, struct arena *arena)
{
	cl_kernel_arg_address_qualifier address_space = 0;
	cl_kernel_arg_access_qualifier access = 0;
	cl_kernel_arg_type_qualifier qualifiers = 0;

	if (cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
				   sizeof address_space, &address_space, NULL) != CL_SUCCESS)
		return;
	cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
			       &access, NULL);
	cl->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
			       &qualifiers, NULL);
	*parameter = (struct parameter){
		clean_name(QUERY_TEXT(arena, cl->clGetKernelArgInfo, kernel, index,
				      CL_KERNEL_ARG_NAME)),
		clean_name(QUERY_TEXT(arena, cl->clGetKernelArgInfo, kernel, index,
				      CL_KERNEL_ARG_TYPE_NAME)),
		address_space,
		access,
		qualifiers,
	};
}

bool describe_kernel(const cl_icd_dispatch *cl, cl_kernel handle, unsigned version,
		     struct kernel *kernel, struct arena *arena)
{
	cl_uint count = 0;

	cl->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
	kernel->name =
		clean_name(QUERY_TEXT(arena, cl->clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME));
	kernel->parameters = arena_alloc(arena, count, sizeof *kernel->parameters);
	kernel->parameter_count = count;
	for (cl_uint i = 0; kernel->parameters && i < count; i++) {
		kernel->parameters[i] = (struct parameter){.name = "", .type_name = ""};
		if (version >= 120)
			describe_parameter(cl, handle, i, &kernel->parameters[i], arena);
	}
	return !arena->failed;
}

unsigned opencl_version(const char *text)
{
	text += strcspn(text, "0123456789");
	if (!text[0] || text[1] != '.' || !isdigit((unsigned char)text[2]))
		return 0;
	return (unsigned)(text[0] - '0') * 100 + (unsigned)(text[2] - '0') * 10;
}
