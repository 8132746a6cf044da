/* PTX as compilers and people write it. Only declarations are read, word by word. */
#include "object/formats.h"

#include <stdlib.h>
#include <string.h>

/* A directive, a name, a number, a string or one other character. Empty at the end. */
typedef struct {
    const char *start;
    size_t length;
} word;

static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else
            return at;
    }
}

static bool is_in_name(char c) {
    return clc_is_name_char(c) || c == '$' || c == '%';
}

static word next_word(const char **at) {
    const char *start = skip_blanks(*at);
    const char *end = start + (*start != '\0');
    if (*start == '"') {
        end += strcspn(end, "\"\n");
        end += *end == '"';
    } else if (*start == '.' || is_in_name(*start)) {
        while (is_in_name(*end))
            end++;
    }
    *at = end;
    return (word){start, (size_t)(end - start)};
}

static bool is(word w, const char *text) {
    return *w.start == *text && w.length == strlen(text) && memcmp(w.start, text, w.length) == 0;
}

static uint32_t number_of(word w) {
    return (uint32_t)strtoul(w.start, NULL, 0);
}

bool clc_is_ptx(const char *text) {
    return is(next_word(&text), ".version");
}

/* The next word that no braces or parentheses enclose. */
static word next_outer_word(const char **at) {
    for (size_t depth = 0;;) {
        const word w = next_word(at);
        if (*w.start == '{' || *w.start == '(')
            depth++;
        else if (depth && (*w.start == '}' || *w.start == ')'))
            depth--;
        else if (!depth || !w.length)
            return w;
    }
}

/* Whether a body follows the head of a function, and not a semicolon. */
static bool is_defined(const char *at) {
    word w = next_word(&at);
    while (w.length && !is(w, "{") && !is(w, ";") && !is(w, ".pragma"))
        w = next_word(&at);
    return w.length && !is(w, ";");
}

/* The name of the next kernel that is defined. */
static word next_kernel(const char **at) {
    for (word w = next_outer_word(at); w.length; w = next_outer_word(at)) {
        if (!is(w, ".entry"))
            continue;
        const word name = next_word(at);
        if (is_defined(*at))
            return name;
    }
    return (word){*at, 0};
}

clcuda_status clc_ptx_kernels(const char *text, clc_arena *arena, clc_strings *symbols) {
    for (word name = next_kernel(&text); name.length; name = next_kernel(&text))
        CLC_TRY(clc_strings_add(arena, symbols, clc_arena_copy(arena, name.start, name.length)));
    return CLCUDA_OK;
}

clcuda_status clc_ptx_variables(const char *text, clc_arena *arena, clc_strings *symbols) {
    bool is_extern = false;
    for (word w = next_outer_word(&text); w.length; w = next_outer_word(&text)) {
        if ((is(w, ".global") || is(w, ".const")) && !is_extern) {
            while (w.length && (*w.start == '.' || (*w.start >= '0' && *w.start <= '9')))
                w = next_outer_word(&text);
            CLC_TRY(clc_strings_add(arena, symbols, clc_arena_copy(arena, w.start, w.length)));
        }
        is_extern = is(w, ".extern");
    }
    return CLCUDA_OK;
}

/* A struct is declared as ".b8 name[size] = {1, 0, ...};", without its trailing zeros. */
bool clc_ptx_variable(const char *text, const char *name, unsigned char *value, size_t capacity) {
    const size_t length = strlen(name);
    const char *at = strstr(text, name);
    while (at && at[length] != '[')
        at = strstr(at + length, name);
    if (!at)
        return false;
    at += strcspn(at, "{;");
    for (size_t i = 0; i < capacity && (*at == '{' || *at == ','); i++) {
        char *end = NULL;
        value[i] = (unsigned char)strtoul(at + 1, &end, 10);
        at = end;
    }
    return true;
}

/* ".u32", ".f64", ".b8" and the like. CUDA's compiler says no more of a pointer than ".u64". */
static void take_type(word w, bool is_opencl, clcuda_parameter *parameter) {
    const uint32_t bytes = w.length > 2 ? (uint32_t)strtoul(w.start + 2, NULL, 10) / 8 : 0;
    if (*w.start != '.' || !bytes || !strchr("usfb", w.start[1]))
        return;
    const bool may_point = bytes == sizeof(uint64_t) && !is_opencl;
    parameter->bytes = bytes;
    parameter->kind = w.start[1] == 'f'   ? CLCUDA_PARAMETER_FLOATING
                      : may_point         ? CLCUDA_PARAMETER_BUFFER_OR_VALUE
                      : w.start[1] == 'b' ? CLCUDA_PARAMETER_UNKNOWN
                                          : CLCUDA_PARAMETER_INTEGER;
}

/* Reads up to and with the comma or parenthesis after it, which is left in `*last`. */
static clcuda_parameter read_parameter(const char **at, bool is_opencl, word *last) {
    clcuda_parameter parameter = {0};
    word w = next_word(at);
    for (; w.length && !is(w, ",") && !is(w, ")"); w = next_word(at)) {
        if (is(w, ".ptr"))
            parameter = (clcuda_parameter){.kind = CLCUDA_PARAMETER_BUFFER};
        else if (is(w, ".shared"))
            parameter.kind = is_opencl ? CLCUDA_PARAMETER_LOCAL : CLCUDA_PARAMETER_UNKNOWN;
        else if (is(w, ".const"))
            parameter.is_const = true;
        else if (is(w, "["))
            parameter = (clcuda_parameter){.kind = CLCUDA_PARAMETER_AGGREGATE,
                                           .bytes = parameter.bytes * number_of(next_word(at))};
        else
            take_type(w, is_opencl, &parameter);
    }
    *last = w;
    return parameter;
}

void clc_ptx_signature(const char *head, bool is_opencl, clc_found_signature *found) {
    word w = next_word(&head);
    if (is(w, "("))
        for (const char *ahead = head; !is(w, ")") && is(next_word(&ahead), ".param"); ahead = head)
            clc_found_parameter(found, found->count, read_parameter(&head, is_opencl, &w));
    while (w.length && !is(w, "{") && !is(w, ".reqntid"))
        w = next_word(&head);
    if (!is(w, ".reqntid"))
        return;
    bool has_more = true;
    for (int d = 0; d < 3; d++) {
        found->required_local[d] = has_more ? number_of(next_word(&head)) : 1;
        has_more = has_more && is(next_word(&head), ",");
    }
}

const char *clc_ptx_next_head(const char *text) {
    (void)next_kernel(&text);
    return text;
}
