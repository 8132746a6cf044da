/* Itanium mangling: _Z5saxpyifPKfPf, or _ZN2ns5saxpyE... in a namespace. L marks what is static,
 * and I starts template arguments. */
#include "object/formats.h"

#include <stdlib.h>
#include <string.h>

/* Passes a length and that many characters, and gives those. NULL if there is no such name. */
static const char *take_name(const char **at, int *length) {
    char *start = NULL;
    const char *digits = *at + (**at == 'L');
    const size_t size = *digits >= '1' && *digits <= '9' ? strtoul(digits, &start, 10) : 0;
    if (!size || strnlen(start, size) < size)
        return NULL;
    *length = (int)size;
    *at = start + size;
    return start;
}

static bool hides_a_name(const char *part) {
    return clc_starts_with(part, "_GLOBAL__N") || clc_starts_with(part, "_INTERNAL_");
}

typedef struct {
    const char *rest; /* after the name; NULL for a template, or if it cannot be read */
    bool is_internal;
} mangled_name;

/* `text` may be NULL. */
static mangled_name read_name(const char *symbol, clc_text *text) {
    const bool is_nested = symbol[2] == 'N';
    const char *at = symbol + 2 + is_nested;
    mangled_name name = {0};
    const char *part = NULL;
    do {
        int length = 0;
        name.is_internal |= *at == 'L';
        part = take_name(&at, &length);
        name.is_internal |= part && hides_a_name(part);
        if (part && text && !hides_a_name(part))
            clc_text_format(text, "%s%.*s", text->length ? "::" : "", length, part);
    } while (part && is_nested);
    if (is_nested ? *at == 'E' : part && *at != 'I')
        name.rest = at + is_nested;
    return name;
}

const char *clc_source_name(clc_arena *arena, const char *symbol) {
    if (!clc_starts_with(symbol, "_Z"))
        return symbol;
    clc_text text = {0};
    if (!read_name(symbol, &text).rest)
        text.length = 0;
    return clc_text_finish(&text, arena);
}

bool clc_symbol_is_internal(const char *symbol) {
    return clc_starts_with(symbol, "_Z") && read_name(symbol, NULL).is_internal;
}

/* Passes a type that is a letter, a name, or stands for an earlier one. False for any other. */
static bool skip_base_type(const char **at) {
    int length = 0;
    const char first = **at;
    if (first == 'S') {
        *at += 1 + strspn(*at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        return **at == '_' && *++*at != 'I';
    }
    if (first && strchr("vbcahstijlmxyfd", first))
        return *++*at != 'I';
    return take_name(at, &length) && **at != 'I';
}

void clc_refine_parameters(const char *symbol, clc_found_signature *found) {
    const char *at = clc_starts_with(symbol, "_Z") ? read_name(symbol, NULL).rest : NULL;
    for (size_t i = 0; at && *at && i < found->count && i < CLC_MAX_PARAMETERS; i++) {
        clcuda_parameter *parameter = &found->parameters[i];
        if (*at == 'P' && parameter->kind == CLCUDA_PARAMETER_BUFFER_OR_VALUE)
            *parameter = (clcuda_parameter){.kind = CLCUDA_PARAMETER_BUFFER};
        if (*at == 'P')
            parameter->is_const = at[1] == 'K';
        else if (strchr("bcahstijlmxy", *at))
            parameter->kind = CLCUDA_PARAMETER_INTEGER;
        else if (strchr("fd", *at))
            parameter->kind = CLCUDA_PARAMETER_FLOATING;
        at += strspn(at, "PKVr");
        if (!skip_base_type(&at))
            return;
    }
}
