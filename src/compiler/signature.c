#include "compiler/signature.h"

#include <stdlib.h>
#include <string.h>

static char *compose_text(clc_arena *arena, const clcuda_signature *signature) {
    clc_text text = {0};
    clc_text_format(&text, "%s(", signature->name);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const clcuda_parameter *parameter = &signature->parameters[i];
        const size_t length = strlen(parameter->type);
        const bool gap = *parameter->name && length && parameter->type[length - 1] != '*';
        clc_text_format(&text, "%s%s%s%s", i ? ", " : "", parameter->type, gap ? " " : "",
                        parameter->name);
    }
    clc_text_add(&text, ")");
    return clc_text_finish(&text, arena);
}

clcuda_status clc_kernel_list_add(clc_arena *arena, clc_kernel_list *list,
                                  const clc_kernel_info *info) {
    const size_t count = info->signature.parameter_count;
    if (count > CLC_MAX_PARAMETERS)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "kernel '%s' has %zu parameters; the limit is %d",
                        info->signature.name, count, CLC_MAX_PARAMETERS);
    clcuda_parameter *parameters = clc_arena_alloc(arena, count * sizeof *parameters);
    clc_kernel_info *items = clc_arena_grow(arena, list->items, list->count, sizeof *items);
    if (!parameters || !items)
        return CLC_NO_MEMORY();
    for (size_t i = 0; i < count; i++) {
        parameters[i] = info->signature.parameters[i];
        parameters[i].name = clc_arena_string(arena, parameters[i].name);
        parameters[i].type = clc_arena_string(arena, parameters[i].type);
        if (!parameters[i].name || !parameters[i].type)
            return CLC_NO_MEMORY();
    }
    clc_kernel_info copy = *info;
    copy.sampler_count = 0;
    for (size_t i = 0; i < count; i++)
        copy.sampler_count += info->is_cuda_c && clc_is_image_parameter(parameters[i].kind);
    if (copy.sampler_count > CLC_MAX_TEXTURES)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "kernel '%s' samples %zu textures; on OpenCL the limit is %d",
                        info->signature.name, copy.sampler_count, CLC_MAX_TEXTURES);
    copy.symbol = clc_arena_string(arena, info->symbol);
    copy.signature.name = clc_arena_string(arena, info->signature.name);
    copy.signature.text = compose_text(arena, &info->signature);
    copy.signature.parameters = parameters;
    if (!copy.symbol || !copy.signature.name || !copy.signature.text)
        return CLC_NO_MEMORY();
    items[list->count++] = copy;
    list->items = items;
    return CLCUDA_OK;
}

clcuda_status clc_variable_block_name(clc_arena *arena, clc_variable_block *block,
                                      clc_named_variable symbol) {
    symbol.name = clc_arena_string(arena, symbol.name);
    clc_named_variable *items =
        clc_arena_grow(arena, block->symbols.items, block->symbols.count, sizeof *items);
    if (!symbol.name || !items)
        return CLC_NO_MEMORY();
    items[block->symbols.count++] = symbol;
    block->symbols.items = items;
    return CLCUDA_OK;
}

static int compare_names(const void *a, const void *b) {
    const clc_kernel_info *left = a;
    const clc_kernel_info *right = b;
    return strcmp(left->signature.name, right->signature.name);
}

void clc_kernel_list_sort(clc_kernel_list *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_names);
}

void clc_kernel_list_drop_namesakes(clc_kernel_list *kernels, clc_text *log) {
    clc_kernel_list_sort(kernels);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < kernels->count; first = end) {
        const char *name = kernels->items[first].signature.name;
        while (end < kernels->count && strcmp(kernels->items[end].signature.name, name) == 0)
            end++;
        if (end == first + 1)
            kernels->items[kept++] = kernels->items[first];
        else
            clc_text_format(
                log, "warning: several units have a kernel '%s', so that name opens none of them\n",
                name);
    }
    kernels->count = kept;
}

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " \t");
        b += strspn(b, " \t");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

const clc_kernel_info *clc_kernel_list_find(const clc_kernel_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (same_name(list->items[i].signature.name, name))
            return &list->items[i];
    return NULL;
}
