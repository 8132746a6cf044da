/* What stands for an object that another API has exported: a file descriptor, or on Windows a
 * HANDLE. */
#ifndef CLC_HANDLE_H
#define CLC_HANDLE_H

#include "base/fault.h"

#ifdef _WIN32
enum { CLC_HANDLES_ARE_FILES = false };
#else
enum { CLC_HANDLES_ARE_FILES = true };
#endif

/* Fails unless the handle is open. A driver takes a file descriptor over, so that is duplicated. */
clcuda_status clc_handle_for_driver(intptr_t handle, intptr_t *given);
/* For one that the driver has not taken. */
void clc_handle_take_back(intptr_t given);

#endif
