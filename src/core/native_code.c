/* Programs from a vendor's own code, and that code for users.
 *
 * A translated kernel takes parameters that its source does not show, and the code does not tell
 * them from the others. So what is given out ends with a line that PTX takes for a comment and an
 * ELF loader never reaches: a container with only the kernels, in hexadecimal digits. */
#include "core/build.h"
#include "core/checked_build.h"
#include "core/container.h"
#include "core/launch.h"
#include "core/narrow.h"
#include "object/object.h"

#include <string.h>

static const char label[] = "\n// clcuda's description of the kernels: ";
static const char digits[] = "0123456789abcdef";

/* ---- Out ---- */

static clcuda_status add_description(const clcuda_program *program, clc_text *out) {
    const clc_code kernels = {.kernels = program->code.kernels,
                              .variables = program->code.variables};
    const clc_origin origin = clc_origin_of(program);
    clc_arena arena = {0};
    clc_bytes container = {0};
    const clcuda_status status = clc_container_write(&arena, &origin, &kernels, NULL, &container);
    clc_text_add(out, label);
    for (const unsigned char *byte = container.data; !status && container.size--; byte++)
        clc_text_append(out, (char[]){digits[*byte >> 4], digits[*byte & 0xf]}, 2);
    clc_text_add(out, "\n");
    clc_arena_free(&arena);
    return status;
}

clcuda_status clc_program_native_code(clcuda_program *program, clc_bytes *result) {
    if (program->takes_only_textures && !program->checks) /* whoever loads it cannot build again */
        CLC_TRY(clc_general_program(program, &program));
    CLC_TRY(clc_program_fetch_image(program));
    clc_code *code = &program->code;
    const clc_bytes plain = code->listing.size ? code->listing : code->image;
    if (program->checks || !code->kernels.count || !code->kernels.items[0].is_translated) {
        *result = plain;
        return CLCUDA_OK;
    }
    clc_text text = {0};
    clc_text_append(&text, plain.data, plain.size);
    text.failed |= add_description(program, &text) != CLCUDA_OK;
    const size_t size = text.length;
    *result = (clc_bytes){clc_text_finish(&text, &code->arena), size};
    return result->data ? CLCUDA_OK : CLC_NO_MEMORY();
}

/* ---- In ---- */

/* Takes the description off the end of the code, and gives its bytes, or none. */
static clc_bytes cut_description(char *code, size_t *size) {
    size_t end = *size;
    while (end && (!code[end - 1] || strchr(" \r\n", code[end - 1])))
        end--;
    size_t start = end;
    while (start && code[start - 1] && strchr(digits, code[start - 1]))
        start--;
    if (start < strlen(label) || memcmp(code + start - strlen(label), label, strlen(label)) != 0)
        return (clc_bytes){0};
    *size = start - strlen(label);
    code[*size] = '\0';
    size_t count = 0;
    for (const char *pair = code + start; pair + 1 < code + end; pair += 2)
        code[start + count++] =
            (char)((strchr(digits, pair[0]) - digits) << 4 | (strchr(digits, pair[1]) - digits));
    return (clc_bytes){code + start, count};
}

static bool is_in_code(const clc_kernel_info *described, const clc_kernel_list *found) {
    const size_t count = clc_value_count(described) + described->is_translated;
    for (size_t i = 0; i < found->count; i++)
        if (strcmp(found->items[i].symbol, described->symbol) == 0)
            return found->items[i].signature.parameter_count == count;
    return false;
}

static clcuda_status take_description(clcuda_program *program, clc_bytes description) {
    clc_code *code = &program->code;
    clc_code described = {.arena = code->arena};
    clc_origin origin = {0};
    clc_sources none = {0};
    const clcuda_status status =
        clc_container_read(description.data, description.size, &origin, &described, &none);
    code->arena = described.arena;
    clc_arena_free(&none.arena);
    if (status)
        return CLC_FAIL(status, "in the last line of the code, which describes its kernels: %s",
                        clc_pending_fault()->message);
    if (origin.launch_version > CLC_LAUNCH_VERSION)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the code was made by a later clcuda");
    for (size_t i = 0; i < described.kernels.count; i++)
        if (!is_in_code(&described.kernels.items[i], &code->kernels))
            return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                            "the code's last line describes the kernel %s, which it does not have",
                            described.kernels.items[i].signature.text);
    code->kernels = described.kernels;
    code->variables = described.variables;
    return CLCUDA_OK;
}

clcuda_status clc_program_open_native(clcuda_program *program, const void *bytes, size_t size) {
    const clcuda_context *context = program->context;
    const double start = clc_seconds();
    clc_code *code = &program->code;
    char *copy = clc_arena_copy(&code->arena, bytes, size);
    if (!copy)
        return CLC_NO_MEMORY();
    const clc_bytes description = cut_description(copy, &size);
    code->image = (clc_bytes){copy, size};
    if (!size)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the code is empty");
    if (clc_object_format(code->image) == CLC_FORMAT_CONTAINER)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "this is no native code, but %s",
                        clc_format_name(CLC_FORMAT_CONTAINER));
    CLC_TRY(clc_object_require_whole(code->image));
    void *module = NULL;
    CLC_TRY(clc_watch(context, context->backend->module_open(
                                   context->native, &context->device->spec, code, &module)));
    const clcuda_status status =
        description.data ? take_description(program, description) : CLCUDA_OK;
    if (status && module)
        context->backend->module_destroy(context->native, module);
    CLC_TRY(status);
    CLC_TRY(clc_program_install(program, module));
    clc_trace_build(program, "load", start);
    if (context->is_checked)
        clc_warn_of_no_checks(program, "it is native code");
    return CLCUDA_OK;
}
