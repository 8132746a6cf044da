#include "core/registry.h"

#include <string.h>

typedef struct {
    clcuda_backend id;
    const char *name;
    const clc_backend *(*get)(void);
} registration;

#define IF_BUILT_0(get) NULL
#define IF_BUILT_1(get) get
#define IF_BUILT_EXPANDED(has, get) IF_BUILT_##has(get)
#define IF_BUILT(has, get) IF_BUILT_EXPANDED(has, get)

static const registration registrations[] = {
    {CLCUDA_BACKEND_CUDA, "cuda", IF_BUILT(CLCUDA_HAS_CUDA, clc_cuda_backend)},
    {CLCUDA_BACKEND_HIP, "hip", IF_BUILT(CLCUDA_HAS_HIP, clc_hip_backend)},
    {CLCUDA_BACKEND_OPENCL, "opencl", IF_BUILT(CLCUDA_HAS_OPENCL, clc_opencl_backend)},
};

typedef struct target {
    struct target *next;
    clcuda_platform platform;
    clcuda_device device;
} target;

/* Guards the three below. A driver is only read once it is loaded. */
static clc_mutex lock = CLC_MUTEX_INIT;
static clc_arena arena;
static clc_driver drivers[CLC_COUNT(registrations)];
static target *targets;

/* An unknown id gives the last rank. */
static size_t rank_of(clcuda_backend id) {
    size_t rank = 0;
    while (rank + 1 < CLC_COUNT(registrations) && registrations[rank].id != id)
        rank++;
    return rank;
}

clcuda_backend clc_backend_by_rank(size_t rank) {
    return rank < CLC_COUNT(registrations) ? registrations[rank].id : CLCUDA_BACKEND_NONE;
}

const char *clcuda_backend_name(clcuda_backend backend) {
    const size_t rank = rank_of(backend);
    return registrations[rank].id == backend ? registrations[rank].name : "none";
}

static clcuda_status require_built_in(const registration *entry) {
    if (entry->get)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE,
                    "this build of clcuda has no %s back end (see -DBACKEND)", entry->name);
}

static uint32_t execution_units(const clcuda_device_info *info) {
    if (info->type == CLCUDA_DEVICE_GPU && info->vendor == CLCUDA_VENDOR_NVIDIA)
        return 1;
    /* GCN and CDNA are gfx600 to gfx9xx; RDNA's names are one digit longer. */
    return clc_starts_with(info->architecture, "gfx") && strlen(info->architecture) == 6 ? 4 : 0;
}

static clcuda_status adopt_device(clcuda_device *device, clcuda_platform *platform,
                                  const clc_device_spec *spec, const char *selector) {
    device->platform = platform;
    device->spec = *spec;
    clcuda_device_info *info = &device->spec.info;
    info->opencl_c_features = spec->capabilities.features;
    const char **texts[] = {
        &info->opencl_c_features, &info->name,         &info->vendor_name,    &info->version,
        &info->board_name,        &info->architecture, &info->driver_version, &info->extensions,
        &info->pci_address,       &info->uuid};
    for (size_t i = 0; i < CLC_COUNT(texts); i++)
        if (!*texts[i])
            *texts[i] = "";
    info->selector = selector;
    info->backend = platform->backend->id;
    info->execution_units = execution_units(info);
    clc_infer_features(platform->backend, info);
    return selector ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status discover(const registration *entry, clc_driver *driver) {
    CLC_TRY(require_built_in(entry));
    driver->backend = entry->get();
    clc_platform_spec *specs = NULL;
    size_t count = 0;
    CLC_TRY(driver->backend->discover(&arena, &specs, &count));
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += specs[i].device_count;
    driver->platforms = clc_arena_alloc(&arena, count * sizeof *driver->platforms);
    driver->devices = clc_arena_alloc(&arena, total * sizeof *driver->devices);
    if (!driver->platforms || !driver->devices)
        return CLC_NO_MEMORY();
    size_t index = 0;
    for (size_t i = 0; i < count; i++) {
        driver->platforms[i] =
            (clcuda_platform){driver->backend, specs[i], &driver->devices[index]};
        for (size_t j = 0; j < specs[i].device_count; j++, index++)
            CLC_TRY(adopt_device(&driver->devices[index], &driver->platforms[i],
                                 &specs[i].devices[j],
                                 clc_arena_format(&arena, "%s:%zu", entry->name, index)));
    }
    driver->platform_count = count;
    driver->device_count = total;
    return total ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "the driver reports no device");
}

static void start(const registration *entry, const clc_driver *driver) {
    clc_lock(&lock);
    const clc_backend *backend = !driver->id && entry->get ? entry->get() : NULL;
    clc_unlock(&lock);
    if (backend && backend->start)
        backend->start();
}

const clc_driver *clc_driver_load(clcuda_backend id) {
    const size_t rank = rank_of(id);
    clc_driver *driver = &drivers[rank];
    start(&registrations[rank], driver);
    clc_lock(&lock);
    if (!driver->id) {
        driver->id = id;
        if (discover(&registrations[rank], driver)) {
            const char *reason = clc_arena_string(&arena, clc_pending_fault()->message);
            driver->absence = reason ? reason : "out of host memory";
        }
    }
    clc_unlock(&lock);
    return driver;
}

static clcuda_status find_target(const registration *entry, const char *name,
                                 clcuda_device **device) {
    CLC_TRY(require_built_in(entry));
    const clc_backend *backend = entry->get();
    target *known = targets;
    while (known && (known->platform.backend != backend ||
                     !clc_equal_ignoring_case(known->device.spec.target, name)))
        known = known->next;
    if (!known) {
        if (!backend->describe_target)
            return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                            "%s compiles only for devices that are present; use clcuda_device_open",
                            entry->name);
        clc_device_spec spec = {0};
        CLC_TRY(backend->describe_target(&arena, name, &spec));
        known = clc_arena_alloc(&arena, sizeof *known);
        if (!known)
            return CLC_NO_MEMORY();
        const clc_platform_spec platform = {
            "compile-only target", spec.info.vendor_name, "", NULL, 1, NULL};
        known->platform = (clcuda_platform){backend, platform, &known->device};
        CLC_TRY(adopt_device(&known->device, &known->platform, &spec,
                             clc_arena_format(&arena, "%s:%s", entry->name, spec.target)));
        known->next = targets;
        targets = known;
    }
    *device = &known->device;
    return CLCUDA_OK;
}

clcuda_status clc_target_device(clcuda_backend id, const char *name, clcuda_device **device) {
    clc_lock(&lock);
    const clcuda_status status = find_target(&registrations[rank_of(id)], name, device);
    clc_unlock(&lock);
    return status;
}

const char *clcuda_backend_absence(clcuda_backend backend) {
    if (registrations[rank_of(backend)].id != backend)
        return "there is no such back end";
    if (clc_in_forked_child())
        return "this process was forked after a GPU driver was loaded";
    return clc_driver_load(backend)->absence;
}
