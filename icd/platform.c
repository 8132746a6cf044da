/* The platform, how a loader finds it, and which devices it has. */
#include "platform.h"

#include <stdio.h>

struct _cl_platform_id icd_platform = {{.dispatch = &icd_dispatch, .kind = ICD_PLATFORM}};

static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER; /* guards filling in the three below */
static bool is_listed;
static struct _cl_device_id devices[ICD_MAX_DEVICES];
static cl_uint device_count;

typedef struct {
    clcuda_device *items[ICD_MAX_DEVICES];
    cl_uint count;
} device_list;

/* False if there is no such device. Opening one that is absent would load every driver. */
static bool add_device(device_list *list, const char *selector) {
    if (list->count == ICD_MAX_DEVICES || !clcuda_device_available(selector))
        return false;
    clcuda_device *device = clcuda_device_open(selector);
    bool is_new = device;
    for (cl_uint i = 0; i < list->count; i++)
        is_new &= list->items[i] != device;
    if (is_new)
        list->items[list->count++] = device;
    return device;
}

static void add_back_end(device_list *list, clcuda_backend backend) {
    char selector[32];
    unsigned index = 0;
    do
        snprintf(selector, sizeof selector, "%s:%u", clcuda_backend_name(backend), index++);
    while (add_device(list, selector));
}

static void add_chosen(device_list *list, char *selectors) {
    char *rest = NULL;
    for (char *next = strtok_r(selectors, ",", &rest); next; next = strtok_r(NULL, ",", &rest))
        add_device(list, next);
}

/* There is no context yet, and so no callback to tell. The reason is the first selector's. */
static void warn_of_choice(const char *chosen) {
    char first[256];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(chosen, ","), chosen);
    clcuda_device_open(first);
    const clcuda_error *error = clcuda_last_error();
    fprintf(stderr, "clcuda: warning: CLCUDA_ICD_DEVICES=%s matches no device: %s\n", chosen,
            error ? error->message : "it starts with a comma");
}

/* The search holds no lock: the library may start the loader, which asks us again. */
static cl_int list_devices(void) {
    pthread_mutex_lock(&listing);
    const bool was_listed = is_listed;
    pthread_mutex_unlock(&listing);
    if (was_listed)
        return CL_SUCCESS;

    device_list found = {0};
    const char *chosen = getenv("CLCUDA_ICD_DEVICES");
    char *selectors = strdup(chosen ? chosen : "");
    if (!selectors)
        return CL_OUT_OF_HOST_MEMORY;
    const cl_int code = *selectors ? ICD_CALL(NULL, add_chosen(&found, selectors))
                                   : ICD_CALL(NULL, (add_back_end(&found, CLCUDA_BACKEND_CUDA),
                                                     add_back_end(&found, CLCUDA_BACKEND_HIP)));
    free(selectors);
    ICD_TRY(code);

    pthread_mutex_lock(&listing);
    for (cl_uint i = 0; !is_listed && i < found.count; i++)
        devices[device_count++] =
            (struct _cl_device_id){{.dispatch = &icd_dispatch, .kind = ICD_DEVICE},
                                   found.items[i],
                                   clcuda_device_get_info(found.items[i])};
    const bool chose_nothing = !is_listed && !found.count && chosen && *chosen;
    is_listed = true;
    pthread_mutex_unlock(&listing);
    if (chose_nothing)
        (void)ICD_CALL(NULL, warn_of_choice(chosen));
    return CL_SUCCESS;
}

cl_int icd_require_platform(cl_platform_id platform) {
    return platform ? icd_require(platform, ICD_PLATFORM) : CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *list, cl_uint *count) {
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    ICD_TRY(icd_require_platform(platform));
    if (!type || (type != CL_DEVICE_TYPE_ALL && (type & ~known)))
        return CL_INVALID_DEVICE_TYPE;
    if (list ? !capacity : !count)
        return CL_INVALID_VALUE;
    ICD_TRY(list_devices());
    cl_uint found = 0;
    for (cl_uint i = 0; i < device_count; i++) {
        if (!(type & (icd_device_type(&devices[i]) | (i ? 0 : CL_DEVICE_TYPE_DEFAULT))))
            continue;
        if (list && found < capacity)
            list[found] = &devices[i];
        found++;
    }
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    if (list ? !capacity : !count)
        return CL_INVALID_VALUE;
    if (list)
        *list = &icd_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                         void *value, size_t *size) {
    static const cl_name_version extensions[] = {{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require_platform(platform));
    switch (name) {
    case CL_PLATFORM_NAME: /* by which the library knows to leave this platform out */
    case CL_PLATFORM_VENDOR: return icd_reply_text(reply, "clcuda");
    case CL_PLATFORM_PROFILE: return icd_reply_text(reply, "FULL_PROFILE");
    case CL_PLATFORM_VERSION: return icd_reply_text(reply, ICD_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION: return ICD_REPLY(reply, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_EXTENSIONS: return icd_reply_names(reply, extensions, ICD_COUNT(extensions));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return icd_reply_bytes(reply, extensions, sizeof extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return ICD_REPLY(reply, cl_ulong, 0);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return icd_reply_text(reply, "CLCUDA");
    default: return CL_INVALID_VALUE;
    }
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) clIcdGetPlatformIDsKHR;
    if (name && strcmp(name, "clGetKernelSubGroupInfoKHR") == 0)
        return __extension__(void *) clGetKernelSubGroupInfo;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return icd_require(platform, ICD_PLATFORM) ? NULL : clGetExtensionFunctionAddress(name);
}

/* These two are hints, and the library never unloads a compiler. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return icd_require(platform, ICD_PLATFORM);
}

cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}
