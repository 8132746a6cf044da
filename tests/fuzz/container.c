/* libFuzzer target: any bytes as a program binary. What is read must survive being written again.
 */
#include "core/container.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    clc_origin origin;
    clc_code code;
    clc_sources sources;
    clc_bytes rewritten;
} parts;

static bool rewrite(const void *data, size_t size, parts *p) {
    if (clc_container_read(data, size, &p->origin, &p->code, &p->sources)) {
        if (!*clc_pending_fault()->message)
            abort();
        return false;
    }
    return !clc_container_write(&p->code.arena, &p->origin, &p->code,
                                p->sources.main.text ? &p->sources : NULL, &p->rewritten);
}

static void forget(parts *p) {
    clc_arena_free(&p->code.arena);
    clc_arena_free(&p->sources.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    parts as_given = {0};
    rewrite(data, size, &as_given);
    forget(&as_given);

    /* No mutation would guess the checksum, so the bytes are also tried in a sound frame, of a
     * format that their count picks. */
    const uint64_t head[] = {0x1a0a0d55434c4389, 1 + size % 2, size + 4 * sizeof(uint64_t)};
    unsigned char *framed = malloc(head[2]);
    if (!framed)
        abort();
    memcpy(framed, head, sizeof head);
    memcpy(framed + sizeof head, data, size);
    const uint64_t checksum = clc_hash(framed, sizeof head + size);
    memcpy(framed + sizeof head + size, &checksum, sizeof checksum);
    parts first = {0};
    parts second = {0};
    if (rewrite(framed, head[2], &first) &&
        (!rewrite(first.rewritten.data, first.rewritten.size, &second) ||
         second.rewritten.size != first.rewritten.size ||
         memcmp(second.rewritten.data, first.rewritten.data, first.rewritten.size) != 0))
        abort();
    forget(&first);
    forget(&second);
    free(framed);
    return 0;
}
