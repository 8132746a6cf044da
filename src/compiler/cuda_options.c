#include "compiler/cuda_options.h"

#include "base/size.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    FLUSH,
    CONTRACT,
    EXACT_DIVISION,
    EXACT_ROOT,
    FAST,
    STANDARD,
    ARCHITECTURE,
    REGISTERS,
    NO_WARNINGS,
    IDLE,    /* it changes no result */
    REFUSED, /* it would change the source */
    UNKNOWN
} option_kind;

/* Each takes one dash or two. */
static const char *const names[] = {
    [FLUSH] = "ftz",
    [CONTRACT] = "fmad",
    [EXACT_DIVISION] = "prec-div",
    [EXACT_ROOT] = "prec-sqrt",
    [FAST] = "use_fast_math",
    [STANDARD] = "std",
    [ARCHITECTURE] = "arch gpu-architecture",
    [REGISTERS] = "maxrregcount",
    [NO_WARNINGS] = "disable-warnings",
    [IDLE] = "G device-debug generate-line-info dopt restrict default-device "
             "device-as-default-execution-space extra-device-vectorization rdc "
             "relocatable-device-code dc device-c dw device-w ewp extensible-whole-program Xptxas "
             "ptxas-options split-compile minimal no-cache pch diag-suppress diag-warn diag-error "
             "err-no display-error-number no-err-no no-display-error-number brief-diagnostics "
             "builtin-move-forward builtin-initializer-list no-source-include Ofc Ofast-compile "
             "O0 O1 O2 O3",
    [REFUSED] = "define-macro undefine-macro include-path pre-include include",
};

static option_kind kind_of(const char *option) {
    char name[48];
    const char *start = option + strspn(option, "-");
    const size_t length = strcspn(start, "= ");
    if (start == option || !length || length >= sizeof name)
        return UNKNOWN;
    memcpy(name, start, length);
    name[length] = '\0';
    option_kind kind = FLUSH;
    while (kind < UNKNOWN && !clc_has_word(names[kind], name))
        kind++;
    return kind;
}

static const char *value_of(const char *option) {
    const char *end = option + strcspn(option, "= ");
    return end + strspn(end, "= ");
}

/* `given` has the last option of each kind, or NULL. */
static clcuda_status read_switch(const char *const *given, option_kind kind, bool *setting) {
    if (!given[kind])
        return CLCUDA_OK;
    const char *value = value_of(given[kind]);
    if (!clc_has_word("true false 1 0", value))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "build option '%s' takes =true or =false",
                        given[kind]);
    *setting = clc_has_word("true 1", value);
    return CLCUDA_OK;
}

static clcuda_status read_number(const char *option, unsigned long *number) {
    if (!option)
        return CLCUDA_OK;
    const char *digits = strpbrk(value_of(option), "0123456789");
    *number = digits ? strtoul(digits, NULL, 10) : 0;
    return *number && *number < 10000
               ? CLCUDA_OK
               : CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                          "build option '%s' needs a number from 1 to 9999", option);
}

static clcuda_status read_standard(const char *option, unsigned long *standard) {
    static const struct {
        const char *name;
        unsigned long date;
    } standards[] = {{"c++03", 199711}, {"c++11", 201103}, {"c++14", 201402},
                     {"c++17", 201703}, {"c++20", 202002}, {"c++23", 202302}};
    for (size_t i = 0; i < CLC_COUNT(standards); i++) {
        if (strcmp(option ? value_of(option) : "c++17", standards[i].name) == 0) {
            *standard = standards[i].date;
            return CLCUDA_OK;
        }
    }
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                    "build option '%s' names no standard; write it like --std=c++17", option);
}

static clcuda_status read_settings(const char *const *given, unsigned flags,
                                   clc_cuda_settings *settings) {
    const bool is_fast = given[FAST] || (flags & CLC_BUILD_FAST_MATH);
    bool has_exact_root = !is_fast;
    *settings = (clc_cuda_settings){.is_fast = is_fast,
                                    .flushes_denormals = is_fast,
                                    .contracts = true,
                                    .divides_exactly = !is_fast};
    if (given[REFUSED])
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "build option '%s' works only with a vendor's compiler; use -D, -U, -I or "
                        "an #include",
                        given[REFUSED]);
    CLC_TRY(read_switch(given, FLUSH, &settings->flushes_denormals));
    CLC_TRY(read_switch(given, CONTRACT, &settings->contracts));
    CLC_TRY(read_switch(given, EXACT_DIVISION, &settings->divides_exactly));
    CLC_TRY(read_switch(given, EXACT_ROOT, &has_exact_root));
    settings->divides_exactly |= has_exact_root; /* OpenCL has one option for both */
    CLC_TRY(read_number(given[ARCHITECTURE], &settings->architecture));
    CLC_TRY(read_number(given[REGISTERS], &settings->most_registers));
    return read_standard(given[STANDARD], &settings->standard);
}

static clcuda_status limit_registers(const clc_capabilities *device, clc_unit *unit, size_t most) {
    static const char option[] = "-cl-nv-maxrregcount=";
    clc_strings *standard = &unit->options.standard;
    for (size_t i = 0; i < standard->count; i++)
        if (clc_starts_with(standard->items[i], option))
            return CLCUDA_OK;
    if (!clc_has_word(device->extensions, "cl_nv_compiler_options"))
        return CLCUDA_OK;
    return clc_strings_add(&unit->arena, standard,
                           clc_arena_format(&unit->arena, "%s%zu", option, most));
}

/* --use_fast_math keeps infinities and NaNs, so it is not -cl-fast-relaxed-math. */
static clcuda_status add_driver_options(const clc_capabilities *device, clc_unit *unit,
                                        clc_cuda_settings *settings) {
    clc_strings *standard = &unit->options.standard;
    settings->divides_exactly &= device->can_divide_exactly;
    if (settings->divides_exactly)
        CLC_TRY(clc_strings_add(&unit->arena, standard, "-cl-fp32-correctly-rounded-divide-sqrt"));
    if (settings->flushes_denormals)
        CLC_TRY(clc_strings_add(&unit->arena, standard, "-cl-denorms-are-zero"));
    return settings->most_registers ? limit_registers(device, unit, settings->most_registers)
                                    : CLCUDA_OK;
}

clcuda_status clc_leave_registers_for(const clc_capabilities *device, clc_unit *unit,
                                      size_t work_items) {
    /* Of NVIDIA's GPUs, which deal them out by the eight, to four warps at a time. */
    enum { OF_GROUP = 65536, OF_WORK_ITEM = 255, UNIT = 8, FOUR_WARPS = 128 };
    const size_t most = work_items ? OF_GROUP / clc_round_up(work_items, FOUR_WARPS) : OF_GROUP;
    return most < OF_WORK_ITEM ? limit_registers(device, unit, most - most % UNIT) : CLCUDA_OK;
}

clcuda_status clc_take_cuda_options(const clc_capabilities *device, clc_unit *unit,
                                    clc_cuda_settings *settings) {
    const bool is_for_driver = device->language == CLCUDA_LANGUAGE_OPENCL_C;
    const char *given[UNKNOWN + 1] = {NULL};
    clc_strings *options = &unit->options.other;
    size_t kept = 0;
    for (size_t i = 0; i < options->count; i++) {
        const option_kind kind = kind_of(options->items[i]);
        given[kind] = options->items[i];
        /* The C++ that we write has a standard of its own. */
        if (is_for_driver ? kind == UNKNOWN : kind != STANDARD)
            options->items[kept++] = options->items[i];
    }
    options->count = kept;
    CLC_TRY(read_settings(given, unit->options.flags, settings));
    if (!is_for_driver)
        return CLCUDA_OK;
    unit->options.flags |= given[NO_WARNINGS] ? CLC_BUILD_NO_WARNINGS : 0;
    return add_driver_options(device, unit, settings);
}
