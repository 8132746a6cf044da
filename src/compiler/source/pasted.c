#include "compiler/source/pasted.h"

#include "compiler/source/encoding.h"

size_t clc_wide_space_length(const char *at) {
    const unsigned char *start = (const unsigned char *)at;
    const unsigned char *end = start;
    if (*start < 0x80)
        return 0;
    const uint32_t code = clc_next_utf8(&end, start + strnlen(at, 4));
    const bool is_space = code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
                          code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
    return is_space && end - start > 1 ? (size_t)(end - start) : 0;
}

static const char *describe(uint32_t code) {
    static const struct {
        uint32_t first, last;
        const char *what;
    } ranges[] = {
        {0x00ad, 0x00ad, "an invisible character"},
        {0x200b, 0x200f, "an invisible character"},
        {0x202a, 0x202e, "an invisible character"},
        {0x2060, 0x206f, "an invisible character"},
        {0x2010, 0x2015, "a dash that is not '-'"},
        {0x2212, 0x2212, "a minus sign that is not '-'"},
        {0x2018, 0x201f, "a curly quote"},
        {0x0080, 0x00a9, "a symbol beyond ASCII"},
        {0x00ab, 0x00b4, "a symbol beyond ASCII"},
        {0x00b6, 0x00b9, "a symbol beyond ASCII"},
        {0x00bb, 0x00bf, "a symbol beyond ASCII"},
        {0x00d7, 0x00d7, "a multiplication sign that is not '*'"},
        {0x00f7, 0x00f7, "a division sign that is not '/'"},
        {0x037e, 0x037e, "a Greek question mark, not ';'"},
        {0x2016, 0x205e, "punctuation beyond ASCII"},
        {0x2190, 0x2bff, "a symbol beyond ASCII"},
        {0x3001, 0x301f, "punctuation beyond ASCII"},
        {0xfb00, 0xfb06, "a ligature of several letters"},
        {0xff01, 0xff65, "a full-width form of an ASCII character"},
    };
    for (size_t i = 0; i < CLC_COUNT(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].what;
    return NULL;
}

void clc_note_pasted(clc_reader *reader, const clc_token *tokens, size_t count) {
    while (count--) {
        const clc_token *token = &tokens[count];
        const unsigned char *at = (const unsigned char *)clc_spelled(token);
        const unsigned char *end = at + token->spelling->length;
        while (clc_kind(token) == CLC_TOKEN_NAME && at < end) {
            const uint32_t code = clc_next_utf8(&at, end);
            const char *what = code < 0x80 ? NULL : describe(code);
            if (!what)
                continue;
            clc_reader_remark(reader, token->place, CLC_NOTE,
                              "'%.100s' holds U+%04X, %s; type it again", clc_spelled(token), code,
                              what);
            return;
        }
    }
}
