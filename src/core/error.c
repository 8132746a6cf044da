#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local clcuda_error recorded;
static _Thread_local char recorded_message[CLC_MESSAGE_BYTES];
static _Thread_local bool is_hushed;

static clc_mutex handler_lock = CLC_MUTEX_INIT; /* guards the two below */
static clcuda_error_handler installed = clcuda_print_error;
static void *handler_user;

/* A forked child has one thread, and may have inherited the lock in any state. */
static void lock_handler(void) {
    if (!clc_in_forked_child())
        clc_lock(&handler_lock);
}

static void unlock_handler(void) {
    if (!clc_in_forked_child())
        clc_unlock(&handler_lock);
}

void clc_publish_fault(const char *call, clcuda_status status) {
    const clc_fault *fault = clc_pending_fault();
    if (fault->follows_earlier && recorded.status)
        return;
    memcpy(recorded_message, fault->message, strlen(fault->message) + 1);
    recorded = (clcuda_error){status, fault->native_code, call, recorded_message};
    void *user = NULL;
    const clcuda_error_handler report = clcuda_get_error_handler(&user);
    if (report && !is_hushed)
        report(&recorded, user);
}

void clc_hush_errors(clc_hushed_error *earlier) {
    earlier->error = recorded;
    earlier->was_hushed = is_hushed;
    memcpy(earlier->message, recorded_message, sizeof recorded_message);
    is_hushed = true;
}

void clc_end_hush(const clc_hushed_error *earlier) {
    recorded = earlier->error;
    is_hushed = earlier->was_hushed;
    memcpy(recorded_message, earlier->message, sizeof recorded_message);
}

const clcuda_error *clcuda_last_error(void) {
    return recorded.status ? &recorded : NULL;
}

void clcuda_clear_error(void) {
    recorded.status = CLCUDA_OK;
}

void clcuda_set_error_handler(clcuda_error_handler handler, void *user) {
    lock_handler();
    installed = handler;
    handler_user = user;
    unlock_handler();
}

clcuda_error_handler clcuda_get_error_handler(void **user) {
    lock_handler();
    const clcuda_error_handler current = installed;
    if (user)
        *user = handler_user;
    unlock_handler();
    return current;
}

int clcuda_mute_errors(int is_muted) {
    const bool was_muted = is_hushed;
    is_hushed = is_muted;
    return was_muted;
}

void clcuda_print_error(const clcuda_error *error, void *user) {
    (void)user;
    if (error)
        (void)fprintf(stderr, "%s: %s [%s]\n", error->call, error->message,
                      clcuda_status_name(error->status));
}

void clcuda_abort_on_error(const clcuda_error *error, void *user) {
    clcuda_print_error(error, user);
    abort();
}

const char *clcuda_status_name(clcuda_status status) {
#define NAME(status) [status] = #status
    static const char *const names[] = {
        NAME(CLCUDA_OK),
        NAME(CLCUDA_ERROR_INVALID_HANDLE),
        NAME(CLCUDA_ERROR_INVALID_VALUE),
        NAME(CLCUDA_ERROR_INVALID_STATE),
        NAME(CLCUDA_ERROR_OUT_OF_BOUNDS),
        NAME(CLCUDA_ERROR_INVALID_RANGE),
        NAME(CLCUDA_ERROR_INVALID_ARGUMENT),
        NAME(CLCUDA_ERROR_WRONG_CONTEXT),
        NAME(CLCUDA_ERROR_NO_DEVICE),
        NAME(CLCUDA_ERROR_NO_COMPILER),
        NAME(CLCUDA_ERROR_NO_KERNEL),
        NAME(CLCUDA_ERROR_BUILD),
        NAME(CLCUDA_ERROR_INVALID_BINARY),
        NAME(CLCUDA_ERROR_FILE),
        NAME(CLCUDA_ERROR_LIMIT),
        NAME(CLCUDA_ERROR_UNSUPPORTED),
        NAME(CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY),
        NAME(CLCUDA_ERROR_OUT_OF_HOST_MEMORY),
        NAME(CLCUDA_ERROR_DEVICE_LOST),
        NAME(CLCUDA_ERROR_FORKED),
        NAME(CLCUDA_ERROR_DRIVER),
        NAME(CLCUDA_ERROR_KERNEL_FAULT),
    };
    return (size_t)status < CLC_COUNT(names) ? names[status] : "unknown status";
}

const char *clcuda_version(void) {
    return CLCUDA_VERSION;
}
