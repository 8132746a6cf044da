/* How a public function fails: it hands the pending fault to the user, once, outside all locks. */
#ifndef CLC_ERROR_H
#define CLC_ERROR_H

#include "os/os.h"

/* Every failure that a user sees passes through here. */
void clc_publish_fault(const char *call, clcuda_status status);

static inline clcuda_status clc_report(const char *call, clcuda_status status) {
    if (status)
        clc_publish_fault(call, status);
    return status;
}

#define CLC_REPORT(status) clc_report(__func__, status)

typedef struct clc_hushed_error {
    clcuda_error error;
    char message[CLC_MESSAGE_BYTES];
    bool was_hushed;
} clc_hushed_error;

/* Between these two, the thread's failures reach no handler. Then its record is as before. */
void clc_hush_errors(clc_hushed_error *earlier);
void clc_end_hush(const clc_hushed_error *earlier);

static inline bool clc_in_forked_child(void) {
    return atomic_load_explicit(&clc_forked, memory_order_relaxed);
}

static inline clcuda_status clc_require_own_process(void) {
    if (!clc_in_forked_child())
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_FORKED,
                    "this process was forked after a GPU driver was loaded, and drivers do not "
                    "survive that; fork before the first clcuda call, or exec in the child");
}

static inline clcuda_status clc_require(const void *handle, const char *what) {
    if (!handle)
        return CLC_FAIL_FOLLOW_ON(CLCUDA_ERROR_INVALID_HANDLE, "the %s is NULL", what);
    return clc_require_own_process();
}

static inline clcuda_status clc_require_pointer(const void *pointer, const char *what) {
    return pointer ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%s is NULL", what);
}

static inline clcuda_status clc_require_flags(unsigned flags, unsigned known, const char *what) {
    if (flags & ~known)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "unknown %s flags 0x%x", what, flags & ~known);
    return CLCUDA_OK;
}

static inline clcuda_status clc_require_reserved(const uint64_t reserved[4], const char *what) {
    if (reserved[0] | reserved[1] | reserved[2] | reserved[3])
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the %s's reserved fields are not zero", what);
    return CLCUDA_OK;
}

/* For getters: whether the handle may be read. Reports the failure if not. */
#define CLC_PRESENT(handle) (CLC_REPORT(clc_require(handle, #handle)) == CLCUDA_OK)

#endif
