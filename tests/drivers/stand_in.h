/* What the stand-in drivers share, and how a test steers them. They check the protocol, aborting on
 * a breach, and fail on demand. They are for loading and error paths, and never count as a GPU.
 *
 * Variables change what they report: $STAND_IN_VERSION, _DEVICES, _NAME, _PLATFORM, _LANES,
 * _ARCHITECTURE, _FIRST_ARCHITECTURE (that of device 0), _INTEGRATED (a device's number),
 * _HIDES_PARAMETERS and _TEXTURE_SIDE. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fault {
    NO_FAULT,
    SOME_ERROR,
    OUT_OF_MEMORY,
    DEVICE_LOST /* and so does every later call fail */
} fault;

/* Makes the driver's call number `nth` from now fail, counting from 1. NO_FAULT undoes that. */
void stand_in_fail(size_t nth, fault kind);
/* The call that failed since then, or NULL. */
const char *stand_in_failed_call(void);
/* Objects that were made and not destroyed. Any that are left at exit are a breach, unless
 * $STAND_IN_MAY_LEAK is set. */
size_t stand_in_alive(void);
/* The driver's own number for the latest queue that was given a priority. */
extern _Atomic int stand_in_priority;

/* ---- For the drivers ---- */

/* Each call holds the one lock from `enter`, which says what is to become of it, to `leave`. NULL
 * only takes the lock. */
fault stand_in_enter(const char *call);
void stand_in_leave(void);
/* After a kernel's fault. Every later call fails. */
void stand_in_lose_device(void);
bool stand_in_is_lost(void);
_Noreturn void stand_in_breach(const char *what);
#define REQUIRE(condition, what) ((condition) ? (void)0 : stand_in_breach(what))
int stand_in_number(const char *variable, int otherwise);
const char *stand_in_text(const char *variable, const char *otherwise);

typedef struct record {
    struct record *next;
    const char *kind;
    void *handle;
    size_t bytes; /* if the handle is memory */
    int device;
} record;

void *stand_in_track(void *handle, const char *kind, size_t bytes, int device);
/* These two require that the handle is alive, and of that kind. */
const record *stand_in_find(const void *handle, const char *kind);
void stand_in_forget(const void *handle, const char *kind);
/* The memory of that kind which holds all of these bytes, or NULL. */
const record *stand_in_memory(const void *start, size_t bytes, const char *kind);
const record *stand_in_records(void);

#endif
