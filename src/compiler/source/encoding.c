#include "compiler/source/encoding.h"

#include "base/text.h"
#include "compiler/source/source_limits.h"

#include <string.h>

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

/* Source starts with an ASCII character, so a zero among the first two bytes betrays UTF-16 that
 * has no BOM. */
static encoding detect(const unsigned char *data, size_t bytes) {
    if (bytes < 2 || bytes % 2)
        return UTF8;
    if ((data[0] == 0xff && data[1] == 0xfe) || (data[0] && !data[1]))
        return UTF16_LITTLE;
    if ((data[0] == 0xfe && data[1] == 0xff) || (!data[0] && data[1]))
        return UTF16_BIG;
    return UTF8;
}

static uint32_t next_utf16(const unsigned char **at, const unsigned char *end, bool big) {
    const uint32_t unit = (uint32_t)(*at)[!big] << 8 | (*at)[big];
    *at += 2;
    if ((unit & 0xf800) != 0xd800)
        return unit;
    const uint32_t low = *at < end ? (uint32_t)(*at)[!big] << 8 | (*at)[big] : 0;
    if (unit >= 0xdc00 || (low & 0xfc00) != 0xdc00)
        return REPLACEMENT;
    *at += 2;
    return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
}

uint32_t clc_next_utf8(const unsigned char **at, const unsigned char *end) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint32_t first = *(*at)++;
    const size_t more = first < 0xc0 ? 0 : first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
    if (!more || first > 0xf4 || more > (size_t)(end - *at))
        return first;
    uint32_t code = first & (0x3fU >> more);
    for (size_t i = 0; i < more; i++) {
        if (((*at)[i] & 0xc0) != 0x80)
            return first;
        code = code << 6 | ((*at)[i] & 0x3fU);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return first;
    *at += more;
    return code;
}

static void put_utf8(clc_text *text, uint32_t code) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    unsigned char bytes[4];
    for (size_t i = more; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3f));
    bytes[0] = (unsigned char)(lead[more] | code);
    clc_text_append(text, bytes, more + 1);
}

static size_t plain_run(const unsigned char *at, const unsigned char *end) {
    const unsigned char *stop = at;
    while (stop < end && *stop && *stop < 0x80 && *stop != '\r')
        stop++;
    return (size_t)(stop - at);
}

clcuda_status clc_decode_source(clc_arena *arena, const char *name, const void *data, size_t bytes,
                                const char **text) {
    if (bytes > CLC_MAX_SOURCE_BYTES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "'%s' is longer than the limit of %d bytes", name,
                        CLC_MAX_SOURCE_BYTES);
    const unsigned char *at = data;
    const unsigned char *end = at + bytes;
    const encoding form = detect(at, bytes);
    clc_text out = {0};
    bool after_return = false;
    while (at < end) {
        const size_t run = form == UTF8 && !after_return ? plain_run(at, end) : 0;
        if (run) {
            clc_text_append(&out, at, run);
            at += run;
            continue;
        }
        const uint32_t code =
            form == UTF8 ? clc_next_utf8(&at, end) : next_utf16(&at, end, form == UTF16_BIG);
        if (!code) {
            clc_text_free(&out);
            return CLC_FAIL(CLCUDA_ERROR_FILE,
                            "'%s' holds a NUL character: it is binary, or in an encoding such as "
                            "UTF-32; save it as UTF-8",
                            name);
        }
        /* Marks past the start come from joining files, and compilers reject them too. */
        if (code != BYTE_ORDER_MARK && !(code == '\n' && after_return))
            put_utf8(&out, code == '\r' ? '\n' : code);
        after_return = code == '\r';
    }
    if (!out.length || out.data[out.length - 1] != '\n')
        clc_text_add(&out, "\n");
    *text = clc_text_finish(&out, arena);
    return *text ? CLCUDA_OK : CLC_NO_MEMORY();
}
