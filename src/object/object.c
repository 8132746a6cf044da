#include "object/elf.h"
#include "object/formats.h"

#include <inttypes.h>
#include <string.h>

/* ---- Formats ---- */

static bool starts_with(clc_bytes object, const char *magic) {
    return object.size >= strlen(magic) && memcmp(object.data, magic, strlen(magic)) == 0;
}

bool clc_object_is_text(clc_bytes object) {
    return !starts_with(object, "\177ELF");
}

clc_format clc_object_format(clc_bytes object) {
    static const struct {
        const char *magic;
        clc_format format;
    } magics[] = {{"\x50\xed\x55\xba", CLC_FORMAT_FAT_BINARY},
                  {"__CLANG_OFFLOAD_BUNDLE__", CLC_FORMAT_BUNDLE},
                  {"CCOB", CLC_FORMAT_COMPRESSED_BUNDLE},
                  {"\x03\x02\x23\x07", CLC_FORMAT_SPIRV},
                  {"\211CLCU", CLC_FORMAT_CONTAINER}};
    for (size_t i = 0; i < CLC_COUNT(magics); i++)
        if (starts_with(object, magics[i].magic))
            return magics[i].format;
    if (clc_object_is_text(object))
        return object.size && clc_is_ptx(object.data) ? CLC_FORMAT_PTX : CLC_FORMAT_OTHER;
    const unsigned machine = clc_elf_machine(object);
    return machine == CLC_ELF_CUDA     ? CLC_FORMAT_CUBIN
           : machine == CLC_ELF_AMDGPU ? CLC_FORMAT_CODE_OBJECT
                                       : CLC_FORMAT_OTHER;
}

const char *clc_format_name(clc_format format) {
    static const char *const names[] = {
        [CLC_FORMAT_OTHER] = "of no known kind",
        [CLC_FORMAT_PTX] = "PTX",
        [CLC_FORMAT_CUBIN] = "a cubin",
        [CLC_FORMAT_FAT_BINARY] = "a CUDA fat binary",
        [CLC_FORMAT_CODE_OBJECT] = "an AMD code object",
        [CLC_FORMAT_BUNDLE] = "a bundle of AMD code objects",
        [CLC_FORMAT_COMPRESSED_BUNDLE] = "a compressed bundle of AMD code objects",
        [CLC_FORMAT_SPIRV] = "SPIR-V",
        [CLC_FORMAT_CONTAINER] = "a binary for clcuda_program_create_from_binary",
    };
    return names[format];
}

/* Each instruction starts with its length in words, and the last one ends a function. */
static bool is_whole_spirv(clc_bytes object) {
    enum { HEADER_BYTES = 20, FUNCTION_END = 56 };
    uint64_t at = HEADER_BYTES;
    uint64_t opcode = 0;
    for (uint64_t words = 0; (words = clc_number_at(object, at + 2, 2)) != 0; at += 4 * words)
        opcode = clc_number_at(object, at, 2);
    return at == object.size && opcode == FUNCTION_END;
}

clcuda_status clc_object_require_whole(clc_bytes object) {
    if (!clc_object_is_text(object) && clc_elf_extent(object) > object.size)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "the code is truncated or damaged: it has %zu bytes, and its tables need "
                        "%" PRIu64,
                        object.size, clc_elf_extent(object));
    if (clc_object_format(object) == CLC_FORMAT_SPIRV && !is_whole_spirv(object))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "the SPIR-V is truncated or damaged: its %zu bytes do not end a function",
                        object.size);
    return CLCUDA_OK;
}

/* ---- Symbols ---- */

/* The length of a kernel's name, or 0. AMD's is that of its descriptor, without ".kd". */
static size_t kernel_name_length(unsigned machine, const clc_elf_symbol *symbol) {
    enum { CUDA_ENTRY = 0x10 };
    const char *dot = strrchr(symbol->name, '.');
    if (!symbol->section)
        return 0;
    if (machine == CLC_ELF_CUDA)
        return symbol->type == CLC_ELF_FUNCTION && (symbol->other & CUDA_ENTRY)
                   ? strlen(symbol->name)
                   : 0;
    return dot && strcmp(dot, ".kd") == 0 ? (size_t)(dot - symbol->name) : 0;
}

clcuda_status clc_object_kernels(clc_bytes object, clc_arena *arena, clc_strings *symbols) {
    if (clc_object_is_text(object))
        return clc_ptx_kernels(object.data, arena, symbols);
    const clc_elf_symbols table = clc_elf_symbols_of(object);
    for (size_t i = 0; i < table.count; i++) {
        const clc_elf_symbol symbol = clc_elf_symbol_at(&table, i);
        const size_t length = kernel_name_length(clc_elf_machine(object), &symbol);
        if (length)
            CLC_TRY(clc_strings_add(arena, symbols, clc_arena_copy(arena, symbol.name, length)));
    }
    return CLCUDA_OK;
}

clcuda_status clc_object_variables(clc_bytes object, clc_arena *arena, clc_strings *symbols) {
    if (clc_object_is_text(object))
        return clc_ptx_variables(object.data, arena, symbols);
    const clc_elf_symbols table = clc_elf_symbols_of(object);
    for (size_t i = 0; i < table.count; i++) {
        const clc_elf_symbol symbol = clc_elf_symbol_at(&table, i);
        if (symbol.type == CLC_ELF_OBJECT && symbol.section && !strchr(symbol.name, '.') &&
            !clc_starts_with(clc_elf_section_at(object, symbol.section).name, ".nv.shared"))
            CLC_TRY(clc_strings_add(arena, symbols, symbol.name));
    }
    return CLCUDA_OK;
}

bool clc_object_variable(clc_bytes object, const char *name, void *value, size_t capacity) {
    memset(value, 0, capacity);
    if (clc_object_is_text(object))
        return clc_ptx_variable(object.data, name, value, capacity);
    const clc_elf_symbols table = clc_elf_symbols_of(object);
    for (size_t i = 0; i < table.count; i++) {
        const clc_elf_symbol symbol = clc_elf_symbol_at(&table, i);
        if (strcmp(symbol.name, name) != 0)
            continue;
        const clc_elf_section home = clc_elf_section_at(object, symbol.section);
        const clc_bytes start = clc_bytes_at(home.contents, symbol.value - home.address,
                                             symbol.size < capacity ? symbol.size : capacity);
        memcpy(value, start.data, start.size);
        return true;
    }
    return false;
}

/* ---- Kernels ---- */

static const char *type_of(clc_arena *arena, const clcuda_parameter *parameter) {
    if (parameter->kind == CLCUDA_PARAMETER_BUFFER)
        return parameter->is_const ? "const void *" : "void *";
    if (parameter->kind == CLCUDA_PARAMETER_LOCAL)
        return "__local void *";
    if (parameter->kind == CLCUDA_PARAMETER_INTEGER || parameter->kind == CLCUDA_PARAMETER_FLOATING)
        return clc_arena_format(arena, "%s%" PRIu32,
                                parameter->kind == CLCUDA_PARAMETER_INTEGER ? "int" : "float",
                                8 * parameter->bytes);
    return parameter->bytes ? clc_arena_format(arena, "byte[%" PRIu32 "]", parameter->bytes)
                            : "unknown";
}

static clcuda_status add_kernel(clc_arena *arena, const char *name, const char *symbol,
                                clc_found_signature *found, clc_kernel_list *kernels) {
    for (size_t i = 0; i < found->count && i < CLC_MAX_PARAMETERS; i++) {
        found->parameters[i].name = "";
        found->parameters[i].type = type_of(arena, &found->parameters[i]);
        if (!found->parameters[i].type)
            return CLC_NO_MEMORY();
    }
    clc_kernel_info info = {
        .signature = {name, .parameters = found->parameters, .parameter_count = found->count},
        .symbol = symbol};
    memcpy(info.signature.required_local, found->required_local, sizeof found->required_local);
    return clc_kernel_list_add(arena, kernels, &info);
}

/* Appends the name of each. A template or an overload goes by its symbol. */
static clcuda_status name_kernels(const clc_strings *symbols, clc_arena *arena,
                                  clc_strings *names) {
    clc_catalog taken = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        const char *name = clc_source_name(arena, symbols->items[i]);
        CLC_TRY(clc_strings_add(arena, names, name));
        CLC_TRY(
            clc_catalog_add(arena, &taken, (clc_bytes){name, strlen(name)}, (clc_bytes){"", 0}));
    }
    clc_catalog_sort(&taken);
    for (size_t i = 0; i < names->count; i++)
        if (!*names->items[i] || clc_catalog_has_several(&taken, names->items[i]))
            names->items[i] = symbols->items[i];
    return CLCUDA_OK;
}

clcuda_status clc_object_signatures(clc_bytes object, bool is_opencl, clc_arena *arena,
                                    clc_kernel_list *kernels) {
    const clc_format format = clc_object_format(object);
    clc_strings symbols = {0};
    clc_strings names = {0};
    clc_catalog descriptions = {0};
    CLC_TRY(clc_object_kernels(object, arena, &symbols));
    CLC_TRY(name_kernels(&symbols, arena, &names));
    if (format != CLC_FORMAT_PTX)
        CLC_TRY(format == CLC_FORMAT_CUBIN ? clc_cubin_descriptions(object, arena, &descriptions)
                                           : clc_amd_descriptions(object, arena, &descriptions));
    clc_catalog_sort(&descriptions);
    const char *head = object.data;
    for (size_t i = 0; i < symbols.count; i++) {
        const char *symbol = symbols.items[i];
        const clc_bytes description = clc_catalog_find(&descriptions, symbol);
        clc_found_signature found = {0};
        if (format == CLC_FORMAT_PTX)
            clc_ptx_signature(head = clc_ptx_next_head(head), is_opencl, &found);
        else if (format == CLC_FORMAT_CUBIN)
            clc_cubin_signature(description, &found);
        else if (description.size)
            clc_amd_signature(description, &found);
        else
            return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                            "the code object does not describe its kernel '%s'", symbol);
        clc_refine_parameters(symbol, &found);
        CLC_TRY(add_kernel(arena, names.items[i], symbol, &found, kernels));
    }
    return CLCUDA_OK;
}

void clc_object_resources(clc_bytes object, const char *symbol, clcuda_kernel_info *info) {
    const clc_format format = clc_object_format(object);
    if (format == CLC_FORMAT_CUBIN)
        clc_cubin_resources(object, symbol, info);
    else if (format == CLC_FORMAT_CODE_OBJECT)
        clc_amd_resources(object, symbol, info);
}
