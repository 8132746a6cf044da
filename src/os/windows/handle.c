#include "os/handle.h"

#include "os/windows/wide.h"

clcuda_status clc_handle_for_driver(intptr_t handle, intptr_t *given) {
    DWORD flags = 0;
    *given = handle;
    HANDLE object = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr): it was one */
    if (handle != -1 && GetHandleInformation(object, &flags))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%p is no open handle", object);
}

void clc_handle_take_back(intptr_t given) {
    (void)given;
}
