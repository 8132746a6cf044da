/* Memory that is not a device's own: the host's and a peer's. And how much is left. */
#include "machine_parts.h"

#include <string.h>

int machine_register(void *start, size_t bytes) {
    REQUIRE(*machine_current() >= 0 && bytes, "no device is current, or nothing is registered");
    for (const record *r = stand_in_records(); r; r = r->next)
        if ((uintptr_t)start < (uintptr_t)r->handle + r->bytes &&
            (uintptr_t)r->handle < (uintptr_t)start + bytes)
            return ALREADY_REGISTERED;
    stand_in_track(start, "pinned memory", bytes, *machine_current());
    return 0;
}

/* It waits for nothing, so that a transfer which is still to come finds what the caller did next.
 */
void machine_unregister(void *start) {
    stand_in_forget(machine_use(start, "pinned memory"), "pinned memory");
}

/* Kernels reach a mapped allocation, so it counts as the device's. */
int machine_allocate_on_host(void **memory, size_t bytes, unsigned flags) {
    enum { PORTABLE = 1, MAPPED = 2 };
    REQUIRE((flags & ~(unsigned)MAPPED) == PORTABLE, "unknown flags");
    const int code = machine_allocate(memory, bytes, !(flags & MAPPED));
    if (!code && (flags & MAPPED))
        stand_in_track(*memory, "mapped memory", bytes, -1);
    return code;
}

void machine_free_on_host(void *memory) {
    const bool is_mapped = stand_in_memory(memory, 1, "mapped memory");
    machine_free(memory, !is_mapped);
    if (is_mapped)
        stand_in_forget(memory, "mapped memory");
}

int machine_allocate_managed(void **memory, size_t bytes) {
    REQUIRE(machine_has_managed_memory(*machine_current()), "the host could not touch it");
    return machine_allocate(memory, bytes, false);
}

size_t machine_free_bytes(void) {
    REQUIRE(*machine_current() >= 0, "no device is current");
    size_t left = machine_memory_bytes(*machine_current());
    for (const record *r = stand_in_records(); r; r = r->next)
        left -= r->device == *machine_current() && strcmp(r->kind, "memory") == 0 ? r->bytes : 0;
    return left;
}

static bool peer_is_enabled;

int machine_can_reach(int device, int peer) {
    return device > peer;
}

int machine_enable_peer(int peer) {
    REQUIRE(machine_can_reach(*machine_current(), peer), "the device cannot reach that peer");
    const int code = peer_is_enabled ? ALREADY_ENABLED : 0;
    peer_is_enabled = true;
    return code;
}

static bool lies_on(const void *start, size_t bytes, int device) {
    const record *found = stand_in_memory(start, bytes, "memory");
    return found && found->device == device;
}

void machine_copy_peer(void *to, int to_device, const void *from, int from_device, size_t bytes,
                       void *handle) {
    REQUIRE(lies_on(to, bytes, to_device) && lies_on(from, bytes, from_device),
            "the memory is not on the device that is named for it");
    REQUIRE(to_device == from_device || (peer_is_enabled && to_device > from_device),
            "the driver would copy through the host");
    machine_copy((side){to, 0, false}, (side){from, 0, false}, bytes, 1, handle);
}
