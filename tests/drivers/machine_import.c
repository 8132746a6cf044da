/* The imports of machine.h, and pinned memory that the device addresses. */
#include "exported.h"
#include "machine_parts.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    void *start;
    size_t bytes;
    bool is_timeline;
} import;

int machine_import(void **handle, int file, size_t bytes, bool is_timeline) {
    void *start = exported_open(file, bytes);
    if (!start)
        return UNKNOWN;
    import *made = *handle = machine_make("import", sizeof *made);
    *made = (import){start, bytes, is_timeline};
    return 0;
}

void *machine_map_import(void *handle, size_t bytes) {
    const import *i = machine_use(handle, "import");
    REQUIRE(bytes == i->bytes, "only a part is mapped");
    return stand_in_track(i->start, "memory", bytes, *machine_current());
}

bool machine_is_imported(const void *memory) {
    for (const record *r = stand_in_records(); r; r = r->next)
        if (strcmp(r->kind, "import") == 0 && ((const import *)r->handle)->start == memory)
            return true;
    return false;
}

void machine_destroy_import(void *handle) {
    import *i = machine_use(handle, "import");
    REQUIRE(!stand_in_memory(i->start, 1, "memory"), "the mapping was not freed");
    exported_close(i->start, i->bytes);
    stand_in_forget(i, "import");
    free(i);
}

void machine_use_semaphore(void *handle, bool signals, uint64_t value, void *on) {
    const import *i = machine_use(handle, "import");
    REQUIRE(i->is_timeline || !value, "a binary semaphore is given a value");
    machine_finish(on);
    if (value || !i->is_timeline)
        (signals ? exported_signal : exported_wait)(i->start, value);
}

static bool addresses_pinned_memory; /* since the first time that this was asked for */

int machine_device_pointer(void **address, void *host) {
    addresses_pinned_memory = true;
    *address = host;
    const bool is_locked =
        stand_in_memory(host, 1, "pinned memory") || stand_in_memory(host, 1, "mapped memory");
    return is_locked ? 0 : INVALID_VALUE;
}

bool machine_can_address(const void *start, size_t bytes) {
    return stand_in_memory(start, bytes, "memory") ||
           (addresses_pinned_memory && stand_in_memory(start, bytes, "pinned memory"));
}
