#include "core/container.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

/* As in PNG's, the odd bytes show up a transfer in text mode. */
static const char magic[8] = {'\x89', 'C', 'L', 'C', 'U', '\r', '\n', '\x1a'};

/* Format 2 adds a kernel's traits, what those call for, and the sources' units. */
enum { FORMAT_VERSION = 2, NUMBER_BYTES = 8, SIZE_AT = 16, HEADER_BYTES = 24 };

enum {
    TAKES_RAGGED_RANGE = 1 << 0,
    IS_CUDA_C = 1 << 1,
    TAKES_SHARED = 1 << 2,
    TAKES_VARIABLES = 1 << 3,
    NEEDS_COOPERATION = 1 << 4,
    TAKES_TEXTURES = 1 << 5,
    ALL_TRAITS = (1 << 6) - 1
};

static void store(char *at, uint64_t value) {
    for (int i = 0; i < NUMBER_BYTES; i++)
        at[i] = (char)(value >> (8 * i));
}

static uint64_t load(const unsigned char *at) {
    uint64_t value = 0;
    for (int i = 0; i < NUMBER_BYTES; i++)
        value |= (uint64_t)at[i] << (8 * i);
    return value;
}

/* ---- Writing ---- */

static void put_number(clc_text *out, uint64_t value) {
    char bytes[NUMBER_BYTES];
    store(bytes, value);
    clc_text_append(out, bytes, sizeof bytes);
}

static void put_bytes(clc_text *out, clc_bytes bytes) {
    put_number(out, bytes.size);
    clc_text_append(out, bytes.data, bytes.size);
}

static void put_string(clc_text *out, const char *string) {
    put_bytes(out, (clc_bytes){string, strlen(string)});
}

static void put_strings(clc_text *out, const clc_strings *strings) {
    put_number(out, strings->count);
    for (size_t i = 0; i < strings->count; i++)
        put_string(out, strings->items[i]);
}

static void put_file(clc_text *out, const clc_file *file) {
    put_string(out, file->name);
    put_string(out, file->text);
}

static void put_files(clc_text *out, const clc_files *files) {
    put_number(out, files->count);
    for (size_t i = 0; i < files->count; i++)
        put_file(out, &files->items[i]);
}

static void put_kernel(clc_text *out, const clc_kernel_info *kernel) {
    const clcuda_signature *signature = &kernel->signature;
    put_string(out, signature->name);
    put_string(out, kernel->symbol);
    put_number(out, kernel->is_translated);
    put_number(out, (kernel->takes_ragged_range ? TAKES_RAGGED_RANGE : 0) |
                        (kernel->is_cuda_c ? IS_CUDA_C : 0) |
                        (kernel->takes_textures ? TAKES_TEXTURES : 0) |
                        (kernel->takes_shared ? TAKES_SHARED : 0) |
                        (kernel->needs_cooperation ? NEEDS_COOPERATION : 0) |
                        (kernel->takes_variables ? TAKES_VARIABLES : 0));
    if (kernel->is_cuda_c)
        put_number(out, kernel->most_work_items);
    put_number(out, kernel->reserved_local);
    for (int d = 0; d < 3; d++)
        put_number(out, signature->required_local[d]);
    put_number(out, signature->parameter_count);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const clcuda_parameter *parameter = &signature->parameters[i];
        put_string(out, parameter->name);
        put_string(out, parameter->type);
        put_number(out, parameter->kind);
        put_number(out, parameter->kind == CLCUDA_PARAMETER_BUFFER ? parameter->alignment
                                                                   : parameter->bytes);
        put_number(out, parameter->is_const);
    }
}

static void put_variables(clc_text *out, const clc_variable_block *block) {
    put_number(out, block->bytes);
    put_bytes(out, (clc_bytes){block->start, block->start_bytes});
    put_number(out, block->symbols.count);
    for (size_t i = 0; i < block->symbols.count; i++) {
        put_string(out, block->symbols.items[i].name);
        put_number(out, block->symbols.items[i].offset);
        put_number(out, block->symbols.items[i].bytes);
    }
}

clcuda_status clc_container_write(clc_arena *arena, const clc_origin *origin, const clc_code *code,
                                  const clc_sources *sources, clc_bytes *container) {
    clc_text out = {0};
    clc_text_append(&out, magic, sizeof magic);
    put_number(&out, FORMAT_VERSION);
    put_number(&out, 0); /* the size */
    put_number(&out, origin->launch_version);
    put_number(&out, origin->backend);
    put_string(&out, origin->target);
    put_number(&out, code->kernels.count);
    for (size_t i = 0; i < code->kernels.count; i++)
        put_kernel(&out, &code->kernels.items[i]);
    if (clc_has_variable_block(&code->kernels))
        put_variables(&out, &code->variables);
    put_bytes(&out, code->image);
    put_bytes(&out, code->listing);
    put_string(&out, code->log ? code->log : "");
    put_number(&out, sources != NULL);
    if (sources) {
        put_number(&out, sources->language);
        put_file(&out, &sources->main);
        put_files(&out, &sources->units);
        put_files(&out, &sources->headers);
        put_files(&out, &sources->included);
        put_strings(&out, &sources->instances);
        put_strings(&out, &sources->options);
    }
    if (!out.failed) {
        store(out.data + SIZE_AT, out.length + NUMBER_BYTES);
        put_number(&out, clc_hash(out.data, out.length));
    }
    container->size = out.length;
    container->data = clc_text_finish(&out, arena);
    return container->data ? CLCUDA_OK : CLC_NO_MEMORY();
}

/* ---- Reading. After the first failure every field reads as empty. ---- */

typedef struct {
    const unsigned char *at, *end;
    clc_arena *arena;
    uint64_t format;
    clcuda_status status;
} cursor;

static void refuse(cursor *in) {
    if (!in->status)
        in->status = CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the binary's contents are malformed");
}

static uint64_t get_number(cursor *in, uint64_t limit) {
    if (in->status || in->end - in->at < NUMBER_BYTES || load(in->at) > limit) {
        refuse(in);
        return 0;
    }
    in->at += NUMBER_BYTES;
    return load(in->at - NUMBER_BYTES);
}

static clc_bytes get_bytes(cursor *in) {
    const size_t size = get_number(in, SIZE_MAX);
    if (size > (size_t)(in->end - in->at))
        refuse(in);
    const char *data = in->status ? NULL : clc_arena_copy(in->arena, in->at, size);
    if (!data && !in->status)
        in->status = CLC_NO_MEMORY();
    if (!data)
        return (clc_bytes){"", 0};
    in->at += size;
    return (clc_bytes){data, size};
}

static const char *get_string(cursor *in) {
    return get_bytes(in).data;
}

static void get_strings(cursor *in, clc_strings *strings) {
    for (uint64_t left = get_number(in, UINT32_MAX); left && !in->status; left--) {
        const char *string = get_string(in);
        if (!in->status)
            in->status = clc_strings_add(in->arena, strings, string);
    }
}

static clc_file get_file(cursor *in) {
    const char *name = get_string(in);
    return (clc_file){name, get_string(in)};
}

static void get_files(cursor *in, clc_files *files) {
    for (uint64_t left = get_number(in, UINT32_MAX); left && !in->status; left--) {
        const clc_file file = get_file(in);
        if (!in->status)
            in->status = clc_files_add(in->arena, files, file);
    }
}

static void get_kernel(cursor *in, clc_kernel_list *kernels) {
    clcuda_parameter parameters[CLC_MAX_PARAMETERS];
    clc_kernel_info kernel = {.signature.parameters = parameters};
    kernel.signature.name = get_string(in);
    kernel.symbol = get_string(in);
    kernel.is_translated = get_number(in, 1);
    const uint64_t traits = in->format >= 2 ? get_number(in, ALL_TRAITS) : 0;
    kernel.takes_ragged_range = traits & TAKES_RAGGED_RANGE;
    kernel.takes_textures = traits & TAKES_TEXTURES;
    kernel.is_cuda_c = traits & IS_CUDA_C;
    kernel.needs_cooperation = traits & NEEDS_COOPERATION;
    kernel.takes_shared = traits & TAKES_SHARED;
    kernel.takes_variables = traits & TAKES_VARIABLES;
    kernel.most_work_items = kernel.is_cuda_c ? get_number(in, UINT32_MAX) : 0;
    kernel.reserved_local = get_number(in, INT64_MAX);
    for (int d = 0; d < 3; d++)
        kernel.signature.required_local[d] = get_number(in, UINT32_MAX);
    kernel.signature.parameter_count = get_number(in, CLC_MAX_PARAMETERS);
    for (size_t i = 0; i < kernel.signature.parameter_count; i++) {
        parameters[i] = (clcuda_parameter){.name = get_string(in)};
        parameters[i].type = get_string(in);
        parameters[i].kind =
            (clcuda_parameter_kind)get_number(in, CLCUDA_PARAMETER_IMAGE_1D_BUFFER);
        const uint32_t bytes = (uint32_t)get_number(in, UINT32_MAX);
        const bool is_buffer = parameters[i].kind == CLCUDA_PARAMETER_BUFFER;
        parameters[i].bytes = is_buffer ? 0 : bytes;
        parameters[i].alignment = is_buffer ? bytes : 0;
        parameters[i].is_const = (uint32_t)get_number(in, 1);
    }
    if (!in->status)
        in->status = clc_kernel_list_add(in->arena, kernels, &kernel);
}

static clc_variable_block get_variables(cursor *in) {
    const size_t bytes = get_number(in, INT64_MAX);
    const clc_bytes start = get_bytes(in);
    clc_variable_block block = {bytes, start.data, .start_bytes = start.size};
    if (start.size > bytes)
        refuse(in);
    for (uint64_t left = get_number(in, UINT32_MAX); left && !in->status; left--) {
        clc_named_variable symbol = {.name = get_string(in)};
        symbol.offset = get_number(in, bytes);
        symbol.bytes = get_number(in, bytes - symbol.offset);
        if (!in->status)
            in->status = clc_variable_block_name(in->arena, &block, symbol);
    }
    return block;
}

static clcuda_status check_frame(const unsigned char *data, size_t size) {
    if (memcmp(data, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "these %zu bytes are not a binary from clcuda_program_binary", size);
    if (size < HEADER_BYTES + NUMBER_BYTES)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the binary is truncated to %zu bytes", size);
    const uint64_t saved = load(data + SIZE_AT);
    if (saved != size)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "the binary is truncated or damaged: it has %zu bytes, and says %" PRIu64,
                        size, saved);
    if (load(data + size - NUMBER_BYTES) != clc_hash(data, size - NUMBER_BYTES))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "the binary is damaged: its checksum is wrong");
    const uint64_t format = load(data + sizeof magic);
    if (!format || format > FORMAT_VERSION)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                        "the binary has format %" PRIu64
                        ", from a later clcuda; this one reads 1 to %d",
                        format, FORMAT_VERSION);
    return CLCUDA_OK;
}

clcuda_status clc_container_read(const void *data, size_t size, clc_origin *origin, clc_code *code,
                                 clc_sources *sources) {
    const unsigned char *bytes = data;
    CLC_TRY(check_frame(bytes, size));
    cursor in = {bytes + HEADER_BYTES, bytes + size - NUMBER_BYTES, &code->arena,
                 load(bytes + sizeof magic), CLCUDA_OK};
    origin->launch_version = (uint32_t)get_number(&in, UINT32_MAX);
    origin->backend = (clcuda_backend)get_number(&in, INT32_MAX);
    origin->target = get_string(&in);
    for (uint64_t left = get_number(&in, UINT32_MAX); left && !in.status; left--)
        get_kernel(&in, &code->kernels);
    if (clc_has_variable_block(&code->kernels))
        code->variables = get_variables(&in);
    code->image = get_bytes(&in);
    code->listing = get_bytes(&in);
    code->log = get_string(&in);
    if (get_number(&in, 1)) {
        in.arena = &sources->arena;
        sources->sealed = true;
        sources->language = (clcuda_language)get_number(&in, CLCUDA_LANGUAGE_CUDA_CXX);
        sources->main = get_file(&in);
        if (in.format >= 2)
            get_files(&in, &sources->units);
        get_files(&in, &sources->headers);
        get_files(&in, &sources->included);
        get_strings(&in, &sources->instances);
        get_strings(&in, &sources->options);
    }
    if (in.at != in.end)
        refuse(&in);
    return in.status;
}
