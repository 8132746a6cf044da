#include "object/message_pack.h"

#include "object/elf.h"

#include <string.h>

typedef enum { OTHER, NUMBER, STRING, ARRAY, MAP } kind;

typedef struct {
    kind kind;
    uint64_t number; /* or the length */
    size_t bytes;    /* of this head */
} head;

static head with_field(clc_bytes value, kind k, size_t bytes) {
    uint64_t number = 0;
    for (size_t i = 1; i <= bytes; i++)
        number = number << 8 | clc_number_at(value, i, 1);
    return (head){k, number, 1 + bytes};
}

static head head_of(clc_bytes value) {
    const unsigned first = (unsigned)clc_number_at(value, 0, 1);
    if (!value.size || first >= 0xe0)
        return (head){OTHER, 0, 1};
    if (first < 0x80)
        return (head){NUMBER, first, 1};
    if (first < 0xa0)
        return (head){first < 0x90 ? MAP : ARRAY, first & 0xf, 1};
    if (first < 0xc0)
        return (head){STRING, first & 0x1f, 1};
    if (first >= 0xdc)
        return with_field(value, first < 0xde ? ARRAY : MAP, (size_t)2 << (first & 1));
    if (first >= 0xd9)
        return with_field(value, STRING, (size_t)1 << (first - 0xd9));
    if (first >= 0xca && first <= 0xd3) /* floating, unsigned, signed */
        return with_field(value, first >= 0xcc ? NUMBER : OTHER, (size_t)1 << (first & 3));
    return (head){NUMBER, first == 0xc3, 1}; /* AMD writes no binary and no extension */
}

static clc_bytes after(clc_bytes value, uint64_t bytes) {
    return clc_bytes_at(value, bytes, value.size - bytes);
}

clc_bytes clc_pack_next(clc_bytes item) {
    for (uint64_t left = 1; left && item.size; left--) {
        const head h = head_of(item);
        left += h.kind == ARRAY ? h.number : h.kind == MAP ? 2 * h.number : 0;
        item = after(item, h.bytes + (h.kind == STRING ? h.number : 0));
    }
    return item;
}

uint64_t clc_pack_number(clc_bytes value) {
    const head h = head_of(value);
    return h.kind == NUMBER ? h.number : 0;
}

clc_bytes clc_pack_string(clc_bytes value) {
    const head h = head_of(value);
    return clc_bytes_at(value, h.bytes, h.kind == STRING ? h.number : 0);
}

bool clc_pack_starts_with(clc_bytes value, const char *prefix) {
    const clc_bytes text = clc_pack_string(value);
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

bool clc_pack_equals(clc_bytes value, const char *string) {
    return head_of(value).number == strlen(string) && clc_pack_starts_with(value, string);
}

clc_bytes clc_pack_member(clc_bytes map, const char *key) {
    const head h = head_of(map);
    clc_bytes at = after(map, h.bytes);
    for (uint64_t i = 0; h.kind == MAP && i < h.number && at.size; i++) {
        const clc_bytes value = clc_pack_next(at);
        if (clc_pack_equals(at, key))
            return value;
        at = clc_pack_next(value);
    }
    return (clc_bytes){"", 0};
}

clc_bytes clc_pack_items(clc_bytes array, size_t *count) {
    const head h = head_of(array);
    *count = h.kind == ARRAY && h.number <= array.size ? h.number : 0;
    return after(array, h.bytes);
}
