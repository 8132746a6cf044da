#include "os/handle.h"

#include "os/windows/wide.h"

clcuda_status clc_handle_for_driver(intptr_t handle, intptr_t *given) {
    DWORD flags = 0;
    *given = handle;
    if (handle != -1 && GetHandleInformation((HANDLE)handle, &flags))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%p is no open handle", (void *)handle);
}

void clc_handle_take_back(intptr_t given) {
    (void)given;
}
