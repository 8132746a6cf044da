#include "primitives/recipe.h"

#include "base/size.h"
#include "core/build.h"
#include "embedded.h"

#include <string.h>

static const clc_file headers[] = {
    FILE_OF(tile),         FILE_OF(group),          FILE_OF(counting),
    FILE_OF(chain),        FILE_OF(sweep),          FILE_OF(driver_lanes),
    FILE_OF(ptx_lanes),    FILE_OF(intel_lanes),    FILE_OF(stretch),
    FILE_OF(keyed_tile),   FILE_OF(fold),           FILE_OF(tally),
    FILE_OF(key),          FILE_OF(segments),       FILE_OF(scatter),
    FILE_OF(bins),         FILE_OF(order),          FILE_OF(scan_job),
    FILE_OF(runs_job),     FILE_OF(serial_fold),    FILE_OF(serial_chain),
    FILE_OF(serial_marks), FILE_OF(serial_merging), FILE_OF(serial_sweep),
    FILE_OF(half),         FILE_OF(run_carry),      FILE_OF(two_counts),
    FILE_OF(merge_tile),   FILE_OF(keyed_scan_job), FILE_OF(serial_scan_one),
    FILE_OF(select_job),   FILE_OF(sort_tile),      FILE_OF(cuts),
    FILE_OF(ranges),
};

static const char *const source_names[] = {"source", "second source"};

static bool has_room(clc_recipe *recipe, size_t used, size_t room) {
    recipe->is_overfull |= used == room;
    return used < room;
}

static void add_setting(clc_recipe *recipe, struct clc_recipe_setting setting) {
    if (has_room(recipe, recipe->setting_count, CLC_COUNT(recipe->settings)))
        recipe->settings[recipe->setting_count++] = setting;
}

void clc_recipe_source(clc_recipe *recipe, const char *source) {
    size_t used = 0;
    for (; source && used < CLC_COUNT(recipe->sources) && recipe->sources[used]; used++)
        if (strcmp(source, recipe->sources[used]) == 0)
            return;
    if (has_room(recipe, used, CLC_COUNT(recipe->sources)) && source)
        recipe->sources[used] = source;
}

void clc_recipe_type(clc_recipe *recipe, const char *alias, clcuda_element element) {
    if (has_room(recipe, recipe->type_count, CLC_COUNT(recipe->types)))
        recipe->types[recipe->type_count++] = (struct clc_recipe_type){alias, element};
}

void clc_recipe_function(clc_recipe *recipe, const char *head, const char *title,
                         const char *body) {
    if (has_room(recipe, recipe->function_count, CLC_COUNT(recipe->functions)))
        recipe->functions[recipe->function_count++] =
            (struct clc_recipe_function){head, title, body};
}

void clc_recipe_set(clc_recipe *recipe, const char *name, size_t number) {
    add_setting(recipe, (struct clc_recipe_setting){name, NULL, number});
}

void clc_recipe_set_text(clc_recipe *recipe, const char *name, const char *text) {
    add_setting(recipe, (struct clc_recipe_setting){name, text, 0});
}

clc_size_class clc_recipe_size_class(const clc_recipe *recipe) {
    static const char *const elements[] = {"clc_input", "clc_key", "clc_value"};
    size_t widest = 0;
    for (size_t i = 0; i < recipe->type_count; i++)
        for (size_t j = 0; j < CLC_COUNT(elements); j++)
            if (strcmp(recipe->types[i].alias, elements[j]) == 0)
                widest = clc_larger(widest, recipe->types[i].element.bytes);
    clc_size_class size = widest ? CLC_16_BYTES : CLC_4_BYTES;
    while (widest && clc_bytes_of_class(size) > widest)
        size--;
    return size;
}

clc_variant clc_recipe_variant(const clc_recipe *recipe, const clc_tuning *tuning) {
    const clc_size_class size = clc_recipe_size_class(recipe);
    return (clc_variant){
        .size = size,
        .serial = tuning->prefers_serial && !recipe->never_serial &&
                  clc_algorithms[recipe->algorithm].serial.kernels.name &&
                  clc_shape_for(tuning, recipe->algorithm, size).group == 1,
        .single_pass = tuning->single_pass && !recipe->never_waits,
        .looks_back = recipe->may_look_back && !tuning->never_looks_back,
        .driver_lanes = tuning->driver_lanes,
        .tickets = tuning->tickets,
        .shuns_padding = tuning->shuns_padding,
        .is_aligned = tuning->vectors && recipe->needs.loaded && recipe->offsets % 16 == 0,
        /* With 32 bits, the sum of two indices must still fit. */
        .is_wide = tuning->is_wide || recipe->count > INT32_MAX,
    };
}

clc_digest clc_recipe_key(const clc_recipe *recipe, const clc_variant *variant) {
    uint64_t words[sizeof *recipe / sizeof(uint64_t)];
    uint64_t *next = words;
    *next++ = (unsigned)recipe->algorithm << 8 | (unsigned)variant->looks_back << 5 |
              (unsigned)variant->serial << 4 | (unsigned)recipe->is_overfull << 3 |
              (unsigned)variant->single_pass << 2 | (unsigned)variant->is_aligned << 1 |
              variant->is_wide;
    for (size_t i = 0; i < CLC_COUNT(recipe->sources); i++)
        *next++ = clc_hash_string(recipe->sources[i]);
    for (size_t i = 0; i < recipe->type_count; i++) {
        *next++ = clc_hash_string(recipe->types[i].element.name);
        *next++ = recipe->types[i].element.bytes;
    }
    for (size_t i = 0; i < recipe->function_count; i++) {
        *next++ = (uintptr_t)recipe->functions[i].head;
        *next++ = clc_hash_string(recipe->functions[i].body);
    }
    for (size_t i = 0; i < recipe->setting_count; i++) {
        *next++ = (uintptr_t)recipe->settings[i].name;
        *next++ = (uintptr_t)recipe->settings[i].text + recipe->settings[i].number;
    }
    return clc_hash_wide(words, (size_t)(next - words) * sizeof *words);
}

static void write_type(clc_text *text, const struct clc_recipe_type *type) {
    const size_t bytes = type->element.bytes;
    const size_t word = clc_smaller(clc_alignment_of(bytes), 16);
    const char *word_name = word == 16 ? "uint4" : clc_unsigned_of(word).name;
    const char *name = clc_is_half(type->element) ? word_name : type->element.name;
    clc_text_line_directive(text, 1, "type");
    if (name || word == bytes)
        clc_text_format(text, "typedef %s\n%s;\n", name ? name : word_name, type->alias);
    else
        clc_text_format(text, "typedef struct { %s at[%zu]; } %s;\n", word_name, bytes / word,
                        type->alias);
}

static void write_declarations(const clc_recipe *recipe, clc_text *text) {
    clc_text_add(text,
                 "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n");
    for (size_t i = 0; i < CLC_COUNT(recipe->sources); i++)
        if (recipe->sources[i])
            clc_text_format(text, "#include \"%s\"\n", source_names[i]);
    for (size_t i = 0; i < recipe->type_count; i++)
        write_type(text, &recipe->types[i]);
}

/* The user's macros end with the user's code, so that they cannot change ours: each name that a
 * source defines or undefines is saved before it, and restored after. */
static void write_macro_pragmas(const char *pragma, const char *source, clc_text *text) {
    for (const char *at = source; at && (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (!clc_starts_with(at, "define") && !clc_starts_with(at, "undef"))
            continue;
        at += strlen(*at == 'd' ? "define" : "undef");
        at += strspn(at, " \t");
        int length = 0;
        while (clc_is_name_char(at[length]))
            length++;
        if (length && !clc_is_digit(*at))
            clc_text_format(text, "#pragma %s(\"%.*s\")\n", pragma, length, at);
    }
}

static clc_file main_file(const clc_recipe *recipe, const clc_variant *variant) {
    const clc_algorithm_row *row = &clc_algorithms[recipe->algorithm];
    return variant->serial ? row->serial.kernels : row->kernels;
}

/* Whether `declaration` starts with the alias of a half. */
static bool declares_half(const clc_recipe *recipe, const char *declaration) {
    for (size_t i = 0; i < recipe->type_count; i++) {
        const char *alias = recipe->types[i].alias;
        if (clc_starts_with(declaration, alias) && declaration[strlen(alias)] == ' ')
            return clc_is_half(recipe->types[i].element);
    }
    return false;
}

/* Each parameter that is a half is hidden by a float of its name, in a block of its own. */
static void write_function(const clc_recipe *recipe, const struct clc_recipe_function *function,
                           clc_text *text) {
    size_t blocks = 1;
    clc_text_line_directive(text, 1, function->title);
    clc_text_format(text, "__CLCUDA_INLINE__ %s { ", function->head);
    for (const char *at = strchr(function->head, '('); *at != ')'; at += strcspn(at, ",)")) {
        at += strspn(at, "(, ");
        if (!declares_half(recipe, at))
            continue;
        const char *name = at + strcspn(at, " ") + 1;
        const int length = (int)strcspn(name, ",)");
        clc_text_format(text,
                        "const ushort clc_%.*s = %.*s; { const float %.*s = clc_widen(clc_%.*s); ",
                        length, name, length, name, length, name, length, name);
        blocks++;
    }
    const bool narrows = declares_half(recipe, function->head);
    clc_text_format(text, narrows ? "return clc_narrow((%s\n));" : "return (%s\n);",
                    function->body);
    while (blocks--)
        clc_text_add(text, blocks ? " }" : " }\n");
}

static bool has_half(const clc_recipe *recipe) {
    for (size_t i = 0; i < recipe->type_count; i++)
        if (clc_is_half(recipe->types[i].element))
            return true;
    return false;
}

static size_t resident_groups(const clc_variant *variant) {
    return clc_smaller(variant->shape.spans, 8);
}

static void write_program(const clc_recipe *recipe, const clc_variant *variant, clc_text *text) {
    if (variant->driver_lanes)
        clc_text_format(text, "#include \"%s_lanes.cl\"\n",
                        variant->driver_lanes == CLC_PTX_LANES ? "ptx" : "intel");
    if (has_half(recipe))
        clc_text_add(text, "#include \"half.cl\"\n");
    for (size_t i = 0; i < CLC_COUNT(recipe->sources); i++)
        write_macro_pragmas("push_macro", recipe->sources[i], text);
    write_declarations(recipe, text);
    for (size_t i = 0; i < recipe->function_count; i++)
        write_function(recipe, &recipe->functions[i], text);
    clc_text_line_directive(text, 1, "primitive");
    for (size_t i = 0; i < CLC_COUNT(recipe->sources); i++)
        write_macro_pragmas("pop_macro", recipe->sources[i], text);
    const struct clc_recipe_setting common[] = {
        {"GROUP", NULL, variant->shape.group},
        {"ROWS", NULL, variant->shape.rows},
        {"RUN", NULL, variant->shape.run},
        {"SINGLE_PASS", NULL, variant->single_pass},
        {"LOOKS_BACK", NULL, variant->looks_back},
        {"USES_PTX", NULL, variant->driver_lanes == CLC_PTX_LANES},
        {"USES_INTEL", NULL, variant->driver_lanes == CLC_INTEL_LANES},
        {"TICKETS", NULL, variant->tickets},
        {"UNPADDED", NULL, variant->shuns_padding},
        {"ALIGNED", NULL, variant->is_aligned},
        {"WIDE", NULL, variant->is_wide},
        {"SLOT_WORDS", NULL, variant->slot_words},
    };
    /* Only where it is read, so that elsewhere shapes that differ in their spans share a build. */
    if (clc_algorithms[recipe->algorithm].stays_resident && !variant->serial)
        clc_text_format(text, "#define RESIDENT %zu\n", resident_groups(variant));
    for (size_t i = 0; i < CLC_COUNT(common) + recipe->setting_count; i++) {
        const struct clc_recipe_setting *setting =
            i < CLC_COUNT(common) ? &common[i] : &recipe->settings[i - CLC_COUNT(common)];
        if (setting->text)
            clc_text_format(text, "#define %s %s\n", setting->name, setting->text);
        else
            clc_text_format(text, "#define %s %zu\n", setting->name, setting->number);
    }
    for (size_t i = 0; i < recipe->type_count; i++)
        if (recipe->types[i].element.bytes)
            clc_text_format(
                text, "typedef char %s_has_the_hosts_size[sizeof(%s) == %zu ? 1 : -1];\n",
                recipe->types[i].alias, recipe->types[i].alias, recipe->types[i].element.bytes);
    clc_text_format(text, "#include \"%s\"\n", main_file(recipe, variant).name);
}

/* Frees the text. */
static clcuda_status set_main(clc_sources *sources, clc_text *text) {
    const clcuda_status status =
        text->failed ? CLC_NO_MEMORY() : clc_sources_set_main(sources, "primitive", text->data);
    clc_text_free(text);
    return status;
}

static clcuda_status compare_sizes(const clc_recipe *recipe, const clcuda_signature *probe) {
    for (size_t i = 0; i < recipe->type_count && i < probe->parameter_count; i++) {
        const clcuda_element *element = &recipe->types[i].element;
        if (element->name && element->bytes && probe->parameters[i].bytes != element->bytes)
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "the type '%s' has %u bytes on the device, but is given as %zu",
                            element->name, probe->parameters[i].bytes, element->bytes);
    }
    return CLCUDA_OK;
}

/* Asks the front end alone. What it cannot read is left to the build, which checks the sizes too.
 */
static clcuda_status check_sizes(const clc_recipe *recipe, clcuda_program *program) {
    clc_text text = {0};
    write_declarations(recipe, &text);
    clc_text_add(&text, "kernel void clc_sizes(");
    for (size_t i = 0; i < recipe->type_count; i++)
        clc_text_format(&text, "%s clc_%zu, ", recipe->types[i].alias, i);
    clc_text_add(&text, "int clc_end) {}\n");
    CLC_TRY(set_main(&program->sources, &text));
    clc_unit unit = {0};
    clcuda_status status = clc_unit_prepare(
        &program->sources, &program->context->device->spec.capabilities, &unit, &text);
    const clc_kernel_info *probe = status ? NULL : clc_kernel_list_find(&unit.kernels, "clc_sizes");
    if (probe && unit.kernels_are_certain)
        status = compare_sizes(recipe, &probe->signature);
    clc_arena_free(&unit.arena);
    clc_text_free(&text);
    return status == CLCUDA_ERROR_BUILD ? CLCUDA_OK : status;
}

/* What WAITING_KERNEL asks of a compiler, NVIDIA's for OpenCL takes only for a whole program. */
static clcuda_status limit_registers(const clc_variant *variant, clc_sources *sources) {
    enum { OF_COMPUTE_UNIT = 65536, UNIT = 8, FEWEST = 32, MOST = 248 };
    const size_t share = OF_COMPUTE_UNIT / (variant->shape.group * resident_groups(variant));
    const size_t registers = clc_larger(clc_smaller(share - share % UNIT, MOST), FEWEST);
    return clc_strings_add(&sources->arena, &sources->options,
                           clc_arena_format(&sources->arena, "-cl-nv-maxrregcount=%zu", registers));
}

static clcuda_status build(const clc_recipe *recipe, const clc_variant *variant,
                           clcuda_program *program) {
    clc_sources *sources = &program->sources;
    sources->language = CLCUDA_LANGUAGE_OPENCL_C;
    for (size_t i = 0; i < CLC_COUNT(recipe->sources); i++)
        if (recipe->sources[i])
            CLC_TRY(clc_sources_add_header(sources, source_names[i], recipe->sources[i]));
    CLC_TRY(check_sizes(recipe, program));
    CLC_TRY(clc_files_add(&sources->arena, &sources->headers, main_file(recipe, variant)));
    for (size_t i = 0; i < CLC_COUNT(headers); i++)
        CLC_TRY(clc_files_add(&sources->arena, &sources->headers, headers[i]));
    clc_text text = {0};
    write_program(recipe, variant, &text);
    CLC_TRY(set_main(sources, &text));
    /* Nobody reads the warnings, and PoCL would print how many there are. */
    CLC_TRY(clc_strings_add(&sources->arena, &sources->options, "-w"));
    /* Oclgrind 21 cannot run what inlining leaves of a function that returns a struct. */
    if (clc_is_oclgrind(clc_info(program->context)))
        CLC_TRY(clc_strings_add(&sources->arena, &sources->options, "-fno-inline"));
    if (program->context->device->spec.capabilities.takes_ptx && variant->driver_lanes &&
        clc_algorithms[recipe->algorithm].stays_resident)
        CLC_TRY(limit_registers(variant, sources));
    return clc_program_compile(program);
}

clcuda_status clc_recipe_build(const clc_recipe *recipe, const clc_variant *variant,
                               clcuda_context *context, clcuda_program **program) {
    if (recipe->is_overfull)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT, "the primitive has more parts than a recipe holds");
    CLC_TRY(clc_program_create(context, true, program));
    const clcuda_status status = build(recipe, variant, *program);
    if (status) {
        clcuda_program_release(*program);
        *program = NULL;
    }
    return status;
}
