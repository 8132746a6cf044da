/* A kernel's printf. ROCm's device library puts packets on a stack in shared memory, and sleeps
 * until the host has answered them. */
#ifndef HOST_CALL_H
#define HOST_CALL_H

#include "wave.h"

region host_call_buffer(void);
/* These two stand around each launch. */
void open_host_calls(void);
void close_host_calls(void);
void answer_host_calls(void);

#endif
