#include "stream/probe.h"

#include "embedded.h"
#include "object/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in device/probe.cuh. */
enum { TYPE_MASK = 0x3f, POINTER = 0x40, CONSTANT = 0x80, SIZE_SHIFT = 8, FIRST_FLOATING = 15 };

static const char *const type_names[] = {NULL,
                                         NULL,
                                         "void",
                                         "bool",
                                         "char",
                                         "signed char",
                                         "unsigned char",
                                         "short",
                                         "unsigned short",
                                         "int",
                                         "unsigned",
                                         "long",
                                         "unsigned long",
                                         "long long",
                                         "unsigned long long",
                                         "float",
                                         "double"};

/* Each is declared first, since the source may have it only in lines that are skipped. */
static void open_namespaces(const clc_strings *names, clc_text *text) {
    clc_text_line_directive(text, 1, "<clcuda>");
    for (size_t i = 0; i < names->count; i++) {
        size_t depth = 0;
        for (const char *part = names->items[i]; *part; part += strspn(part, ":"), depth++) {
            const size_t length = strcspn(part, ":");
            clc_text_format(text, "namespace %.*s { ", (int)length, part);
            part += length;
        }
        while (depth--)
            clc_text_add(text, "} ");
        clc_text_format(text, "using namespace %s;\n", names->items[i]);
    }
}

static const char *full_name(const clc_unit *unit, const char *name) {
    const clc_strings *kernels = &unit->outline.c_kernels;
    for (size_t i = 0; i < kernels->count; i++)
        if (strcmp(strrchr(kernels->items[i], ':') + 1, name) == 0)
            return kernels->items[i];
    return name;
}

/* The templates come first, where the user's macros cannot reach them. */
const char *clc_probe_text(clc_arena *arena, const char *prelude, const clc_unit *unit,
                           const clc_probes *probes) {
    clc_text text = {0};
    clc_text_add(&text, clc_embedded_probe_cuh);
    clc_text_line_directive(&text, 1, "<clcuda>");
    clc_text_add(&text, prelude);
    clc_text_add(&text, unit->text);
    clc_text_add(&text, "\n");
    if (probes->search_namespaces)
        open_namespaces(&unit->outline.namespaces, &text);
    for (size_t i = 0; i < probes->names.count; i++) {
        const char *name = probes->names.items[i];
        /* After "::", a name at the top hides those that using directives bring. */
        const char *root = probes->search_namespaces && *name != ':' ? "::" : "";
        clc_text_line_directive(&text, 1, name);
        clc_text_format(&text,
                        "extern \"C\" { __device__ decltype(clcuda_probe::of(%s%s)) "
                        "clcuda_signature_%zu{}; }\n",
                        root, probes->search_namespaces ? name : full_name(unit, name),
                        probes->first + i);
    }
    return clc_text_finish(&text, arena);
}

bool clc_probe_is_blamed(const char *log, const clc_strings *names) {
    for (size_t i = 0; i < names->count; i++)
        for (const char *at = log; (at = strstr(at, names->items[i])) != NULL;) {
            at += strlen(names->items[i]);
            if (clc_starts_with(at, "(1)") || clc_starts_with(at, ":1:"))
                return true;
        }
    return false;
}

static const clcuda_signature *find_declaration(const clc_unit *unit, const char *name,
                                                size_t parameter_count) {
    const char *end = name + strcspn(name, "<");
    const char *start = end;
    while (start > name && clc_is_name_char(start[-1]))
        start--;
    const size_t length = (size_t)(end - start);
    for (size_t i = 0; i < unit->declared.count; i++) {
        const clcuda_signature *declared = &unit->declared.items[i].signature;
        if (declared->parameter_count == parameter_count && strlen(declared->name) == length &&
            strncmp(declared->name, start, length) == 0)
            return declared;
    }
    return NULL;
}

static clcuda_parameter decode(clc_arena *arena, uint32_t word, const clcuda_parameter *declared) {
    const uint32_t type = word & TYPE_MASK;
    const char *builtin = type < CLC_COUNT(type_names) ? type_names[type] : NULL;
    clcuda_parameter parameter = {.name = declared ? declared->name : ""};
    if (word & POINTER) {
        parameter.kind = CLCUDA_PARAMETER_BUFFER;
        parameter.is_const = (word & CONSTANT) != 0;
        parameter.alignment = word >> SIZE_SHIFT;
    } else {
        parameter.bytes = word >> SIZE_SHIFT;
        parameter.kind = !type                   ? CLCUDA_PARAMETER_AGGREGATE
                         : type < FIRST_FLOATING ? CLCUDA_PARAMETER_INTEGER
                                                 : CLCUDA_PARAMETER_FLOATING;
    }
    const char *base = builtin ? builtin : type ? "enum" : "struct";
    parameter.type = declared && !builtin
                         ? declared->type
                         : clc_arena_format(arena, "%s%s%s", parameter.is_const ? "const " : "",
                                            base, word & POINTER ? " *" : "");
    return parameter;
}

clcuda_status clc_probe_read(clc_bytes object, size_t index, const char *name, const char *symbol,
                             const clc_unit *unit, clc_code *code) {
    char variable[48];
    uint32_t words[1 + CLC_MAX_PARAMETERS];
    (void)snprintf(variable, sizeof variable, "clcuda_signature_%zu", index);
    if (!clc_object_variable(object, variable, words, sizeof words) || !words[0])
        return CLC_FAIL(CLCUDA_ERROR_DRIVER, "the compiler gave no signature for kernel '%s'",
                        name);
    const size_t count = words[0] - 1;
    const clcuda_signature *declared = find_declaration(unit, name, count);
    clcuda_parameter parameters[CLC_MAX_PARAMETERS];
    for (size_t i = 0; i < count && i < CLC_MAX_PARAMETERS; i++) {
        parameters[i] =
            decode(&code->arena, words[1 + i], declared ? &declared->parameters[i] : NULL);
        if (!parameters[i].type)
            return CLC_NO_MEMORY();
    }
    const clc_kernel_info info = {
        .signature = {.name = name, .parameters = parameters, .parameter_count = count},
        .symbol = symbol,
    };
    return clc_kernel_list_add(&code->arena, &code->kernels, &info);
}
