#include "compiler/translation.h"

#include "base/size.h"
#include "compiler/cuda_library.h"
#include "compiler/cuda_options.h"
#include "compiler/declarations.h"
#include "compiler/device/library.h"
#include "compiler/kernel_info.h"
#include "compiler/parse/parse.h"
#include "compiler/pass/pass.h"
#include "compiler/predefined.h"
#include "compiler/print/print.h"
#include "embedded.h"
#include "os/stack.h"

typedef struct {
    clt_tree tree;
    clc_inputs inputs;
    clc_unit *unit;
    const clc_capabilities *device; /* NULL: only the signatures are wanted */
    clt_printed printed;
} translation;

static bool writes_cxx(const translation *job) {
    return job->device && job->device->language == CLCUDA_LANGUAGE_CUDA_CXX;
}

/* We have chosen the lines that the driver gets, so it must agree with the choice. */
static void add_assumptions(clc_inputs inputs, clc_text *text) {
    for (size_t i = 0; i < inputs.count; i++) {
        const clc_strings *names = &inputs.items[i].taken_for_undefined;
        for (size_t k = 0; k < names->count; k++)
            if (!clc_starts_with(names->items[k], "__has_"))
                clc_text_format(
                    text,
                    "#ifdef %s\n#error the source tests %s, which only the driver knows\n#endif\n",
                    names->items[k], names->items[k]);
    }
}

static void write_text(translation *job) {
    clc_unit *unit = job->unit;
    const char *parts[CLT_PRINTED_PARTS];
    clc_text text = {0};
    for (size_t i = 0; i < CLT_PRINTED_PARTS; i++) {
        parts[i] = clc_text_string(&job->printed.parts[i]);
        text.failed |= job->printed.parts[i].failed;
    }
    if (writes_cxx(job)) {
        clc_text_add(&text, !unit->is_cuda_c && clc_options_allow_ragged_groups(&unit->options)
                                ? "#define CL_RAGGED\n"
                                : "");
        clc_text_add(&text, job->device->has_textures ? "#define CL_TEXTURES\n" : "");
        clc_text_add(&text, "namespace clcuda {\n");
        clt_library_extract(parts, CLC_COUNT(parts), &text);
    } else {
        if (!unit->is_cuda_c) /* which is not meant to see the driver's macros */
            add_assumptions(job->inputs, &text);
        clc_define_inline(job->device, &text);
        clc_text_add(&text, clc_embedded_printed_cl);
    }
    for (size_t i = 0; i < CLC_COUNT(parts); i++)
        clc_text_add(&text, parts[i]);
    clc_text_add(&text, writes_cxx(job) ? "} // namespace clcuda\n" : "");
    unit->text = clc_reader_need(job->tree.reader, clc_text_finish(&text, &unit->arena));
}

/* Checks take registers, and must not cost a kernel the groups that it can have without them. */
static size_t largest_promised_group(const translation *job) {
    size_t largest = 0;
    for (size_t i = 0; i < job->tree.functions.count; i++) {
        const clt_function *kernel = job->tree.functions.items[i];
        if (kernel->is_kernel && (kernel->most_work_items || job->unit->is_checked))
            largest = clc_larger(largest, clt_most_work_items(kernel));
    }
    return largest;
}

static void lower_and_print(translation *job, const clt_check_job *checks) {
    clt_tree *tree = &job->tree;
    if (writes_cxx(job)) {
        clt_lower_for_cxx(tree, checks);
        tree->spares_registers = job->unit->spares_registers;
        clt_print_cxx(tree, &job->printed);
    } else {
        clt_lower_for_opencl_c(tree, checks, &job->unit->arena, &job->unit->variables);
        if (job->unit->shifts_buffers)
            clt_shift_buffers(tree);
        if (tree->is_cuda && !clc_has_word(job->device->extensions, "cl_khr_fp64"))
            clt_refuse_doubles(tree);
        tree->has_checks = checks != NULL;
        clt_print_opencl_c(tree, &job->printed);
        if (tree->is_cuda)
            clc_reader_check(tree->reader, clc_leave_registers_for(job->device, job->unit,
                                                                   largest_promised_group(job)));
    }
    write_text(job);
    job->unit->is_printed = true;
    for (size_t i = 0; i < tree->variables.count; i++)
        job->unit->has_variables |= !clt_is_read_only(tree->variables.items[i]);
}

static void translate(void *state) {
    translation *job = state;
    clt_tree *tree = &job->tree;
    clc_unit *unit = job->unit;
    const clc_capabilities *device = job->device;
    clt_parse_job parse = {.has_float_constants =
                               (unit->options.flags & CLC_BUILD_FLOAT_CONSTANTS) ||
                               (device && !clc_has_word(device->extensions, "cl_khr_fp64")),
                           .wants_only_signatures = !device,
                           .keeps_attributes = unit->declarations != NULL,
                           .is_for_driver = !writes_cxx(job),
                           .is_linked = job->inputs.count > 1U + unit->is_checked,
                           .prototype_of = clt_library_prototype,
                           .left_out = clc_cuda_name_left_out,
                           .instances = unit->instances};
    clt_check_job checks = {.table = &unit->faults,
                            .arena = &unit->arena,
                            .skips_buffer_images = device && device->cannot_measure_buffer_images};
    tree->version = clc_options_version(&unit->options);
    tree->barrier_care = device ? device->barrier_care : CLC_NO_BARRIER_CARE;
    tree->has_warps = device && device->takes_ptx;
    tree->has_generic_space =
        tree->version == 200 ||
        (tree->version > 200 &&
         (!device || clc_has_word(device->features, "__opencl_c_generic_address_space")));
    for (size_t i = 0; i < job->inputs.count; i++) {
        parse.input = &job->inputs.items[i];
        parse.is_cuda = unit->is_cuda_c && i >= unit->is_checked;
        tree->has_generic_space |= parse.is_cuda;
        clt_parse(tree, &parse);
        checks.last_number = i ? checks.last_number : tree->numbers_given;
    }
    if (tree->forbids_contraction)
        unit->options.flags |= CLC_BUILD_NO_CONTRACTION;
    unit->is_parsed = true;
    if (unit->declarations)
        clc_collect_declarations(tree, unit->declarations);
    if (unit->is_only_parsed)
        return;
    if (device)
        lower_and_print(job, unit->is_checked ? &checks : NULL);
    else if (job->inputs.count > 1 && unit->kernels_are_certain)
        clt_check_linkage(tree);
    clc_describe_kernels(tree, writes_cxx(job), unit);
    for (size_t i = 0; i < unit->kernels.count; i++)
        unit->kernels.items[i].takes_textures = device && writes_cxx(job) && device->has_textures;
}

static clcuda_status run(void *state) {
    translation *job = state;
    const clcuda_status status = clc_reader_run(job->tree.reader, translate, job);
    for (size_t i = 0; i < CLT_PRINTED_PARTS; i++)
        clc_text_free(&job->printed.parts[i]);
    return status;
}

clcuda_status clc_translate(clc_reader *reader, clc_inputs inputs, const clc_capabilities *device,
                            clc_unit *unit) {
    translation job = {{.reader = reader}, inputs, unit, .device = device};
    return clc_call_with_stack(unit->stack_bytes, run, &job);
}
