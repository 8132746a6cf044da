/* Failures on their way up. Any layer describes one here, for its thread, and returns the status.
 * Nothing reaches the user until a public function reports it, so a retry leaves no trace and no
 * handler runs under a lock. */
#ifndef CLC_FAULT_H
#define CLC_FAULT_H

#include "base/portable.h"

#include <clcuda.h>

#define CLC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { CLC_MESSAGE_BYTES = 8192 };

typedef struct clc_fault {
    int native_code;
    bool follows_earlier; /* a consequence of an earlier failure, such as a NULL handle */
    char message[CLC_MESSAGE_BYTES];
} clc_fault;

clc_fault *clc_pending_fault(void);

/* The arguments may include the pending message itself, to add context to it. */
void clc_describe_fault(int native_code, const char *format, ...) CLC_PRINTF(2, 3);

/* Macros, so that the static analyser sees that the result is the given status. */
#define CLC_FAIL(status, ...) (clc_describe_fault(0, __VA_ARGS__), (clcuda_status)(status))
#define CLC_FAIL_NATIVE(status, code, ...)                                                         \
    (clc_describe_fault(code, __VA_ARGS__), (clcuda_status)(status))
#define CLC_FAIL_FOLLOW_ON(status, ...)                                                            \
    (clc_describe_fault(0, __VA_ARGS__), clc_pending_fault()->follows_earlier = true,              \
     (clcuda_status)(status))
#define CLC_NO_MEMORY() CLC_FAIL(CLCUDA_ERROR_OUT_OF_HOST_MEMORY, "out of host memory")

#define CLC_TRY(expression)                                                                        \
    do {                                                                                           \
        const clcuda_status tried_ = (expression);                                                 \
        if (tried_ != CLCUDA_OK)                                                                   \
            return tried_;                                                                         \
    } while (0)

#endif
