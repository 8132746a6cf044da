/* A kernel is a device function like any other, so that kernels can call it, and a __global__ entry
 * point that calls that. */
#include "translator/translator.h"

#include "base/size.h"

static clcuda_parameter_kind kind_of(const clt_type *type) {
    switch (type->kind) {
    case CLT_POINTER:
        return clt_qualifiers(type->of) & CLT_LOCAL ? CLCUDA_PARAMETER_LOCAL
                                                    : CLCUDA_PARAMETER_BUFFER;
    case CLT_IMAGE_2D: return CLCUDA_PARAMETER_IMAGE_2D;
    case CLT_IMAGE_3D: return CLCUDA_PARAMETER_IMAGE_3D;
    case CLT_SAMPLER: return CLCUDA_PARAMETER_SAMPLER;
    case CLT_VECTOR:
    case CLT_RECORD: return CLCUDA_PARAMETER_AGGREGATE;
    default:
        return clt_is_floating(type->kind) ? CLCUDA_PARAMETER_FLOATING : CLCUDA_PARAMETER_INTEGER;
    }
}

static const char *entry_name(clt_translator *t, const clt_function *kernel) {
    const char *ascii = clt_identifier(t, "", kernel->name);
    return *ascii == '_' ? CLT_FORMAT(t, "%s_cl", kernel->name) : CLT_FORMAT(t, "%s_clx", ascii);
}

void clt_check_kernel(clt_translator *t, const clt_function *kernel) {
    if (kernel->type->of->kind != CLT_VOID)
        CLT_FAIL(t, "the kernel '%s' must return void", kernel->name);
    const clt_fields *parameters = &kernel->type->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i].type;
        if (type->kind == CLT_POINTER && !(clt_qualifiers(type->of) & CLT_SPACES))
            CLT_FAIL(
                t,
                "parameter %zu of kernel '%s' must point to __global, __local or __constant memory",
                i, kernel->name);
        if (type->kind == CLT_EVENT || clt_size(t, type) > UINT16_MAX)
            CLT_FAIL(t, "kernel '%s' cannot take %s", kernel->name, clt_show(t, type));
    }
}

void clt_describe_kernel(clt_translator *t, const clt_function *kernel, clc_arena *arena,
                         clc_kernel_list *list) {
    const clt_fields *fields = &kernel->type->parameters;
    clcuda_parameter *parameters = CLC_NEW_ARRAY(t->reader, clcuda_parameter, fields->count);
    for (size_t i = 0; i < fields->count; i++) {
        const clt_type *type = fields->items[i].type;
        clcuda_parameter *parameter = &parameters[i];
        parameter->name = fields->items[i].name ? fields->items[i].name->text : "";
        parameter->type = clt_show(t, type);
        parameter->kind = kind_of(type);
        if (type->kind == CLT_POINTER)
            parameter->is_const = (clt_qualifiers(type->of) & (CLT_CONST | CLT_CONSTANT)) != 0;
        else if (type->kind == CLT_IMAGE_2D || type->kind == CLT_IMAGE_3D)
            parameter->is_const = !(type->qualifiers & CLT_WRITE_ONLY);
        else if (type->kind != CLT_SAMPLER) /* no launch can pass 0 bytes */
            parameter->bytes =
                (uint32_t)clc_larger(clt_size(t, type), clt_natural_alignment(t, type));
    }
    clc_kernel_info info = {
        .signature = {.name = kernel->name,
                      .parameters = parameters,
                      .parameter_count = fields->count},
        .symbol = t->signatures_only ? kernel->name : entry_name(t, kernel),
        .is_translated = !t->signatures_only,
        .reserved_local = kernel->reserved_local,
    };
    memcpy(info.signature.required_local, kernel->required_local, sizeof kernel->required_local);
    clc_reader_check(t->reader, clc_kernel_list_add(arena, list, &info));
}

/* A __local pointer arrives as an offset into dynamic shared memory. */
void clt_write_entry(clt_translator *t, clc_text *out, const clt_function *kernel) {
    const clt_fields *parameters = &kernel->type->parameters;
    const size_t *required = kernel->required_local;
    clc_text_line_directive(out, kernel->declared.line,
                            t->reader->files.items[kernel->declared.file]);
    clc_text_add(out, "extern \"C\" __global__ void ");
    const size_t group = required[0] * required[1] * required[2];
    if (group && kernel->resident_groups)
        clc_text_format(out, "CL_BOUNDS(%zu, %zu) ", group, kernel->resident_groups);
    else if (group)
        clc_text_format(out, "__launch_bounds__(%zu) ", group);
    clc_text_format(out, "%s(", entry_name(t, kernel));
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i].type;
        clc_text_format(
            out, "%s a%zu, ",
            kind_of(type) == CLCUDA_PARAMETER_LOCAL ? "uint" : clt_spell_parameter(t, type), i);
    }
    clc_text_add(out, "cl_launch_parameter parameter) {\n");
    clc_text_format(out,
                    "    const cl_launch launch = {parameter, {%zu, %zu, %zu}};\n    %s(launch",
                    required[0], required[1], required[2], kernel->cxx);
    for (size_t i = 0; i < parameters->count; i++) {
        const clt_type *type = parameters->items[i].type;
        if (kind_of(type) == CLCUDA_PARAMETER_LOCAL) {
            clt_use(t, "dynamic");
            clc_text_format(out, ", (%s)(cl_dynamic + a%zu)", clt_spell(t, type), i);
        } else {
            clc_text_format(out, ", a%zu", i);
        }
    }
    clc_text_add(out, ");\n}\n");
}
