#include "base/fault.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

clc_fault *clc_pending_fault(void) {
    static _Thread_local clc_fault pending;
    return &pending;
}

void clc_describe_fault(int native_code, const char *format, ...) {
    static const char cut[] = " [...]";
    char message[CLC_MESSAGE_BYTES];
    va_list args;
    va_start(args, format);
    const int length = vsnprintf(message, sizeof message, format, args);
    va_end(args);
    if (length < 0)
        message[0] = '\0';
    else if ((size_t)length >= sizeof message)
        memcpy(message + clc_whole_length(message, sizeof message - sizeof cut), cut, sizeof cut);

    clc_fault *fault = clc_pending_fault();
    fault->native_code = native_code;
    fault->follows_earlier = false;
    memcpy(fault->message, message, strlen(message) + 1);
}
