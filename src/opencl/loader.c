/* The ICD loader's entry points, and what its error codes mean. */
#include "opencl/opencl.h"

#include "os/library.h"

clc_opencl_optional_calls clc_cl_optional;
clc_opencl_calls clc_cl;
clc_opencl_2_calls clc_cl_2;

static clcuda_status bind_loader(void) {
    static const char *const names[] = {CLC_OPENCL_FILES, NULL};
#define SYMBOL(name) {"cl" #name, offsetof(clc_opencl_calls, name)},
    static const clc_symbol symbols[] = {CLC_OPENCL_CALLS(SYMBOL)};
    /* Oclgrind's command counts on a program's calls finding its library before the loader. */
    clc_arena arena = {0};
    const char *const first[] = {clc_library_loaded(&arena, CLC_OCLGRIND_FILE), NULL};
    void *library = clc_library_find(&(clc_library_search){.names = names, .first = first});
    clc_arena_free(&arena);
    if (!library || !clc_library_bind(library, names[0], symbols, CLC_COUNT(symbols), &clc_cl))
        return CLCUDA_ERROR_NO_DEVICE;
#define LATER(name) {"cl" #name, offsetof(clc_opencl_2_calls, name)},
    static const clc_symbol later[] = {CLC_OPENCL_2_CALLS(LATER)};
    if (!clc_library_bind(library, names[0], later, CLC_COUNT(later), &clc_cl_2))
        clc_cl_2 = (clc_opencl_2_calls){0};
#define OPTIONAL_SYMBOL(name) {"cl" #name, offsetof(clc_opencl_optional_calls, name)},
    static const clc_symbol optional[] = {CLC_OPENCL_OPTIONAL_CALLS(OPTIONAL_SYMBOL)};
    clc_library_bind_optional(library, optional, CLC_COUNT(optional), &clc_cl_optional);
    return CLCUDA_OK;
}

clcuda_status clc_cl_load(void) {
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards the flag, and the tables until it is set */
    static bool is_bound;
    clc_lock(&lock);
    const clcuda_status status = is_bound ? CLCUDA_OK : bind_loader();
    is_bound = !status;
    clc_unlock(&lock);
    return status;
}

/* On its first call ocl-icd asks each driver for its devices, to sort the platforms. If that calls
 * it again, it answers at once and unsorted. Discovery meets any failure again, and reports it. */
void clc_cl_start_drivers(void) {
    cl_uint count = 0;
    if (!clc_cl_load())
        (void)clc_cl.GetPlatformIDs(0, NULL, &count);
}

/* The loader passes over a driver that does not load, and says nothing. */
clcuda_status clc_cl_no_driver(void) {
    clc_arena arena = {0};
    clc_strings drivers = {0};
    clc_text reasons = {0};
    (void)clc_list_opencl_drivers(&arena, &drivers);
    for (size_t i = 0; i < drivers.count; i++)
        (void)clc_library_open(drivers.items[i], false, &reasons);
    const char *vendors = clc_environment("OCL_ICD_VENDORS");
    if (reasons.length)
        clc_describe_fault(0, "an OpenCL driver is installed, and could not be loaded%s",
                           reasons.data);
    else if (vendors)
        clc_describe_fault(0,
                           "OCL_ICD_VENDORS=%s names no OpenCL driver that the library can use, "
                           "and hides the system's",
                           vendors);
    else
        clc_describe_fault(0, "no OpenCL driver is installed (PoCL is one that runs on the CPU)");
    clc_text_free(&reasons);
    clc_arena_free(&arena);
    return CLCUDA_ERROR_NO_DEVICE;
}

/* Our queues are always valid, so a driver that says otherwise has killed them. NVIDIA's says so,
 * or gives -9999, after a kernel has faulted. */
#define CODE(name, status)                                                                         \
    { "CL_" #name, CL_##name, CLCUDA_ERROR_##status }
static const struct {
    const char *name;
    cl_int code;
    clcuda_status status;
} codes[] = {
    CODE(DEVICE_NOT_FOUND, DRIVER),
    CODE(DEVICE_NOT_AVAILABLE, DRIVER),
    CODE(COMPILER_NOT_AVAILABLE, NO_COMPILER),
    CODE(MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_DEVICE_MEMORY),
    CODE(OUT_OF_RESOURCES, DRIVER),
    CODE(OUT_OF_HOST_MEMORY, OUT_OF_HOST_MEMORY),
    CODE(PROFILING_INFO_NOT_AVAILABLE, UNSUPPORTED),
    CODE(MEM_COPY_OVERLAP, DRIVER),
    CODE(IMAGE_FORMAT_MISMATCH, DRIVER),
    CODE(IMAGE_FORMAT_NOT_SUPPORTED, UNSUPPORTED),
    CODE(BUILD_PROGRAM_FAILURE, BUILD),
    CODE(MAP_FAILURE, DRIVER),
    CODE(MISALIGNED_SUB_BUFFER_OFFSET, DRIVER),
    CODE(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, DEVICE_LOST),
    CODE(KERNEL_ARG_INFO_NOT_AVAILABLE, DRIVER),
    CODE(COMPILE_PROGRAM_FAILURE, BUILD),
    CODE(LINKER_NOT_AVAILABLE, UNSUPPORTED),
    CODE(LINK_PROGRAM_FAILURE, BUILD),
    CODE(INVALID_VALUE, DRIVER),
    CODE(INVALID_PLATFORM, DRIVER),
    CODE(INVALID_DEVICE, DRIVER),
    CODE(INVALID_CONTEXT, DRIVER),
    CODE(INVALID_QUEUE_PROPERTIES, DRIVER),
    CODE(INVALID_COMMAND_QUEUE, DEVICE_LOST),
    CODE(INVALID_HOST_PTR, DRIVER),
    CODE(INVALID_MEM_OBJECT, DRIVER),
    CODE(INVALID_IMAGE_FORMAT_DESCRIPTOR, DRIVER),
    CODE(INVALID_IMAGE_SIZE, DRIVER),
    CODE(INVALID_SAMPLER, DRIVER),
    CODE(INVALID_BINARY, INVALID_BINARY),
    CODE(INVALID_BUILD_OPTIONS, BUILD),
    CODE(INVALID_PROGRAM, DRIVER),
    CODE(INVALID_PROGRAM_EXECUTABLE, DRIVER),
    CODE(INVALID_KERNEL_NAME, DRIVER),
    CODE(INVALID_KERNEL_DEFINITION, DRIVER),
    CODE(INVALID_KERNEL, DRIVER),
    CODE(INVALID_ARG_INDEX, DRIVER),
    CODE(INVALID_ARG_VALUE, INVALID_ARGUMENT),
    CODE(INVALID_ARG_SIZE, INVALID_ARGUMENT),
    CODE(INVALID_KERNEL_ARGS, DRIVER),
    CODE(INVALID_WORK_DIMENSION, DRIVER),
    CODE(INVALID_WORK_GROUP_SIZE, INVALID_RANGE),
    CODE(INVALID_WORK_ITEM_SIZE, INVALID_RANGE),
    CODE(INVALID_GLOBAL_OFFSET, INVALID_RANGE),
    CODE(INVALID_EVENT_WAIT_LIST, DRIVER),
    CODE(INVALID_EVENT, DRIVER),
    CODE(INVALID_OPERATION, DRIVER),
    CODE(INVALID_BUFFER_SIZE, OUT_OF_DEVICE_MEMORY),
    CODE(INVALID_GLOBAL_WORK_SIZE, INVALID_RANGE),
    CODE(INVALID_PROPERTY, DRIVER),
    CODE(INVALID_COMPILER_OPTIONS, BUILD),
    CODE(INVALID_LINKER_OPTIONS, BUILD),
    {"an illegal memory access", -9999, CLCUDA_ERROR_DEVICE_LOST},
};

clcuda_status clc_cl_fail(cl_int code, const char *call) {
    for (size_t i = 0; i < CLC_COUNT(codes); i++)
        if (codes[i].code == code)
            return CLC_FAIL_NATIVE(codes[i].status, code, "%s reports %s", call, codes[i].name);
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_DRIVER, code, "%s reports error %d", call, code);
}
