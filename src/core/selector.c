/* From a selector such as "opencl:nvidia" to a device. */
#include "core/registry.h"
#include "os/library.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SELECTOR = 256 };
#define RANK "rank"

typedef struct {
    clcuda_backend backend;
    const char *which; /* "" if not given */
    bool by_rank;
    char text[MAX_SELECTOR];
} parsed_selector;

static char *trim(char *text) {
    static const char blanks[] = " \t\r\n";
    text += strspn(text, blanks);
    for (size_t length = strlen(text); length && strchr(blanks, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static clcuda_status parse(const char *selector, parsed_selector *parsed) {
    const size_t length = strnlen(selector, MAX_SELECTOR);
    if (length == MAX_SELECTOR)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "a selector has at most %d bytes", MAX_SELECTOR - 1);
    memcpy(parsed->text, selector, length + 1);
    char *colon = strrchr(parsed->text, ':');
    parsed->by_rank = colon && clc_equal_ignoring_case(trim(colon + 1), RANK);
    if (parsed->by_rank)
        *colon = '\0';
    colon = strchr(parsed->text, ':');
    parsed->which = colon ? trim(colon + 1) : "";
    if (colon)
        *colon = '\0';
    const char *name = trim(parsed->text);
    for (size_t rank = 0; (parsed->backend = clc_backend_by_rank(rank)) != 0; rank++)
        if (clc_equal_ignoring_case(name, clcuda_backend_name(parsed->backend)))
            return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE,
                    "'%s' is no back end; a selector is cuda, hip or opencl, and may go on with "
                    ":INDEX, :cpu, :gpu or :PART-OF-A-NAME, and with :rank",
                    name);
}

static bool is_number(const char *text) {
    return !text[strspn(text, "0123456789")];
}

static bool matches(const clcuda_device *device, size_t index, const char *which) {
    const clcuda_device_info *info = &device->spec.info;
    if (is_number(which))
        return strtoull(which, NULL, 10) == index;
    if (clc_equal_ignoring_case(which, "cpu"))
        return info->type == CLCUDA_DEVICE_CPU;
    if (clc_equal_ignoring_case(which, "gpu"))
        return info->type == CLCUDA_DEVICE_GPU;
    const clc_platform_spec *platform = &device->platform->spec;
    /* PoCL has its short name only in its version. */
    return clc_contains_ignoring_case(info->name, which) ||
           clc_contains_ignoring_case(info->board_name, which) ||
           clc_contains_ignoring_case(platform->name, which) ||
           (clc_equal_ignoring_case(which, "pocl") &&
            clc_contains_ignoring_case(platform->version, which));
}

static clcuda_device *first_match(const clc_driver *driver, const char *which) {
    for (size_t i = 0; i < driver->device_count; i++)
        if (matches(&driver->devices[i], i, which))
            return &driver->devices[i];
    return NULL;
}

static bool has_compiler(const clcuda_device *device) {
    const clc_backend *backend = device->platform->backend;
    return !backend->find_compiler || !backend->find_compiler(&device->spec);
}

static bool has_several_targets(const clc_driver *driver) {
    for (size_t i = 1; i < driver->device_count; i++)
        if (strcmp(driver->devices[i].spec.target, driver->devices[0].spec.target) != 0)
            return true;
    return false;
}

enum { IS_DISCRETE = 1, IS_GPU = 2, IS_USABLE = 4, BEST_MERIT = 7 };

/* Among equals the driver's order stands, which the user can set. Loading a compiler takes longer
 * than a cached build, so it is asked only where it could tell the devices apart. */
static unsigned merit_of(const clc_driver *driver, const clcuda_device *device) {
    const unsigned usable = !has_several_targets(driver) || has_compiler(device) ? IS_USABLE : 0;
    if (device->spec.info.type != CLCUDA_DEVICE_GPU)
        return usable;
    return usable | IS_GPU | (device->spec.info.has_unified_memory ? 0 : IS_DISCRETE);
}

static clcuda_device *best_of(const clc_driver *driver) {
    clcuda_device *best = NULL;
    unsigned most = 0;
    for (size_t i = 0; i < driver->device_count && most < BEST_MERIT; i++) {
        const unsigned merit = merit_of(driver, &driver->devices[i]);
        if (!best || merit > most) {
            best = &driver->devices[i];
            most = merit;
        }
    }
    return best;
}

static clcuda_status select_best(clcuda_device **device) {
    clcuda_device *without_compiler = NULL; /* it can still run saved binaries */
    for (size_t rank = 0; clc_backend_by_rank(rank); rank++) {
        *device = best_of(clc_driver_load(clc_backend_by_rank(rank)));
        if (*device && has_compiler(*device))
            return CLCUDA_OK;
        if (!without_compiler)
            without_compiler = *device;
    }
    *device = without_compiler;
    return *device ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "no device was found");
}

/* Slurm's comes last: under mpirun, all ranks inherit the one that the batch script has. */
static clcuda_status read_local_rank(size_t *rank) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                            "SLURM_LOCALID"};
    *rank = 0;
    for (size_t i = 0; i < CLC_COUNT(variables); i++) {
        const char *value = clc_environment(variables[i]);
        if (!value)
            continue;
        if (!is_number(value) || strlen(value) > 9)
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "$%s is '%.40s', which is no local rank",
                            variables[i], value);
        *rank = strtoul(value, NULL, 10);
        break;
    }
    return CLCUDA_OK;
}

/* With no WHICH, those like the first: a driver for the CPU, or a second one for the same GPU,
 * would give some ranks a slow or a shared device. */
static bool is_peer(const clcuda_device *first, const clcuda_device *other, size_t index,
                    const char *which) {
    return *which ? matches(other, index, which)
                  : other->platform == first->platform &&
                        other->spec.info.type == first->spec.info.type;
}

/* Replaces the selector's first device with this process's share of them. With no WHICH they are
 * dealt best first, so that rank 0 gets what the selector gives by itself. */
static clcuda_status share_out(const char *which, clcuda_device **device) {
    const clc_driver *driver = clc_driver_load((*device)->spec.info.backend);
    const clcuda_device *first = *device;
    size_t rank = 0;
    size_t peers = 0;
    CLC_TRY(read_local_rank(&rank));
    for (size_t i = 0; i < driver->device_count; i++)
        peers += is_peer(first, &driver->devices[i], i, which);
    size_t seen = 0;
    for (unsigned merit = BEST_MERIT + 1; peers && seen <= rank % peers && merit--;) {
        for (size_t i = 0; i < driver->device_count; i++) {
            clcuda_device *other = &driver->devices[i];
            if (is_peer(first, other, i, which) && (*which || merit_of(driver, other) == merit) &&
                seen++ == rank % peers)
                *device = other;
        }
    }
    return CLCUDA_OK;
}

static clcuda_status select_named(const char *selector, bool by_rank, clcuda_device **device) {
    parsed_selector parsed;
    CLC_TRY(parse(selector, &parsed));
    const clc_driver *driver = clc_driver_load(parsed.backend);
    *device = *parsed.which ? first_match(driver, parsed.which) : best_of(driver);
    if (!*device)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "no device matches '%s'", selector);
    return by_rank || parsed.by_rank ? share_out(parsed.which, device) : CLCUDA_OK;
}

static bool is_only_rank(const char *selector) {
    char text[MAX_SELECTOR];
    return selector && snprintf(text, sizeof text, "%s", selector) < MAX_SELECTOR &&
           clc_equal_ignoring_case(trim(text), RANK);
}

static clcuda_status select_device(const char *selector, clcuda_device **device) {
    CLC_TRY(clc_require_own_process());
    const bool by_rank = is_only_rank(selector);
    if (selector && *selector && !by_rank)
        return select_named(selector, false, device);
    const char *variable = clc_environment("CLCUDA_DEVICE");
    if (!variable && clc_library_is_loaded(CLC_OCLGRIND_FILE))
        return select_named("opencl", by_rank, device);
    if (!variable || is_only_rank(variable)) {
        CLC_TRY(select_best(device));
        return by_rank || variable ? share_out("", device) : CLCUDA_OK;
    }
    const clcuda_status status = select_named(variable, by_rank, device);
    return status == CLCUDA_ERROR_NO_DEVICE || status == CLCUDA_ERROR_LIMIT
               ? CLC_FAIL(status, "$CLCUDA_DEVICE: %s", clc_pending_fault()->message)
               : status;
}

/* Loading a driver may describe faults of its own, so the message is copied first. */
static void add_inventory_to_fault(void) {
    clc_text text = {0};
    clc_text_add(&text, clc_pending_fault()->message);
    for (size_t rank = 0; clc_backend_by_rank(rank); rank++) {
        const clc_driver *driver = clc_driver_load(clc_backend_by_rank(rank));
        if (driver->absence)
            clc_text_format(&text, "\n  %s: %s", clcuda_backend_name(driver->id), driver->absence);
        for (size_t i = 0; i < driver->device_count; i++) {
            const clcuda_device *device = &driver->devices[i];
            clc_text_format(&text, "\n  %s is '%s' of '%s'", device->spec.info.selector,
                            device->spec.info.name, device->platform->spec.name);
        }
    }
    clc_describe_fault(0, "%s", text.length ? text.data : "no device was found");
    clc_text_free(&text);
}

int clcuda_device_available(const char *selector) {
    clcuda_device *device = NULL;
    return select_device(selector, &device) == CLCUDA_OK;
}

clcuda_device *clcuda_device_open(const char *selector) {
    clcuda_device *device = NULL;
    const clcuda_status status = select_device(selector, &device);
    if (status == CLCUDA_ERROR_NO_DEVICE)
        add_inventory_to_fault();
    return CLC_REPORT(status) ? NULL : device;
}

static clcuda_status open_target(const char *target, clcuda_device **device) {
    CLC_TRY(clc_require_own_process());
    CLC_TRY(clc_require_pointer(target, "the target"));
    parsed_selector parsed;
    CLC_TRY(parse(target, &parsed));
    return clc_target_device(parsed.backend, parsed.which, device);
}

clcuda_device *clcuda_device_open_target(const char *target) {
    clcuda_device *device = NULL;
    return CLC_REPORT(open_target(target, &device)) ? NULL : device;
}
