#include "stand_in.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Atomic int stand_in_priority;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static record *records;
static size_t calls_left;
static fault planned;
static const char *failed_call;
static _Thread_local const char *current_call = "exit";

void stand_in_fail(size_t nth, fault kind) {
    pthread_mutex_lock(&lock);
    calls_left = nth;
    planned = kind;
    failed_call = NULL;
    pthread_mutex_unlock(&lock);
}

const char *stand_in_failed_call(void) {
    return failed_call;
}

size_t stand_in_alive(void) {
    size_t count = 0;
    for (const record *r = records; r; r = r->next)
        count++;
    return count;
}

fault stand_in_enter(const char *call) {
    pthread_mutex_lock(&lock);
    if (!call)
        return NO_FAULT;
    current_call = call;
    if (failed_call)
        return planned == DEVICE_LOST ? DEVICE_LOST : NO_FAULT;
    if (!planned || --calls_left)
        return NO_FAULT;
    failed_call = call;
    return planned;
}

void stand_in_leave(void) {
    current_call = "exit";
    pthread_mutex_unlock(&lock);
}

void stand_in_lose_device(void) {
    planned = DEVICE_LOST;
    failed_call = "a kernel";
}

bool stand_in_is_lost(void) {
    return failed_call && planned == DEVICE_LOST;
}

void stand_in_breach(const char *what) {
    fprintf(stderr, "stand-in driver, in %s: %s (the call that failed on purpose: %s)\n",
            current_call, what, failed_call ? failed_call : "none");
    abort();
}

__attribute__((destructor)) static void require_that_nothing_is_left(void) {
    if (!records || getenv("STAND_IN_MAY_LEAK"))
        return;
    fprintf(stderr, "a %s is still alive\n", records->kind);
    stand_in_breach("an object was never destroyed");
}

const char *stand_in_text(const char *variable, const char *otherwise) {
    return getenv(variable) ? getenv(variable) : otherwise;
}

int stand_in_number(const char *variable, int otherwise) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

void *stand_in_track(void *handle, const char *kind, size_t bytes, int device) {
    record *made = malloc(sizeof *made);
    REQUIRE(made && handle, "the host is out of memory");
    *made = (record){records, kind, handle, bytes, device};
    records = made;
    return handle;
}

static record **link_to(const void *handle, const char *kind) {
    record **link = &records;
    while (*link && ((*link)->handle != handle || strcmp((*link)->kind, kind) != 0))
        link = &(*link)->next;
    if (!*link)
        fprintf(stderr, "%p is no live %s\n", handle, kind);
    REQUIRE(*link, "an object was destroyed already, or never made");
    return link;
}

const record *stand_in_find(const void *handle, const char *kind) {
    return *link_to(handle, kind);
}

void stand_in_forget(const void *handle, const char *kind) {
    record **link = link_to(handle, kind);
    record *gone = *link;
    *link = gone->next;
    free(gone);
}

const record *stand_in_memory(const void *start, size_t bytes, const char *kind) {
    const record *r = records;
    while (r && (bytes > r->bytes || (uintptr_t)start - (uintptr_t)r->handle > r->bytes - bytes ||
                 strcmp(r->kind, kind) != 0))
        r = r->next;
    return r;
}

const record *stand_in_records(void) {
    return records;
}
