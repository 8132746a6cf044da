#include "compiler/source/options.h"

#include "base/text.h"
#include "os/identity.h"

#include <string.h>

/* An option with no flag changes no result on CUDA and HIP, where division is exact anyway. */
static const struct {
    const char *name;
    unsigned flags;
} standard_options[] = {
    {"-cl-fast-relaxed-math", CLC_BUILD_FAST_MATH},
    {"-cl-denorms-are-zero", CLC_BUILD_FLUSH_DENORMALS},
    {"-cl-single-precision-constant", CLC_BUILD_FLOAT_CONSTANTS},
    {"-cl-opt-disable", 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", 0},
    {"-w", CLC_BUILD_NO_WARNINGS},
    {"-Werror", CLC_BUILD_WARNINGS_FAIL},
    {"-cl-mad-enable", 0},
    {"-cl-no-signed-zeros", 0},
    {"-cl-unsafe-math-optimizations", 0},
    {"-cl-finite-math-only", 0},
    {"-cl-strict-aliasing", 0},
    {"-cl-kernel-arg-info", 0},
    {"-cl-uniform-work-group-size", CLC_BUILD_UNIFORM_GROUPS},
};

static bool is_folder(const char *path) {
    clc_file_identity identity;
    return clc_identify_path(path, &identity) && identity.is_folder;
}

/* OpenCL takes all options in one string, so ported code often does too. Left alone,
 * "-DA=1 -DB=2" would quietly define A as "1 -DB=2". */
static clcuda_status check_single(const char *option) {
    static const char *const starts[] = {" -D", " -U",      " -I",      " -cl-",
                                         " --", " -Werror", " -clcuda-"};
    if (strpbrk(option, "\n\r"))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "build option '%s' holds a line break", option);
    const size_t unquoted = strcspn(option, "\"");
    for (size_t i = 0; i < CLC_COUNT(starts); i++) {
        const char *found = strstr(option, starts[i]);
        if (found && (size_t)(found - option) < unquoted)
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "build option '%s' holds several options; pass one option per string",
                            option);
    }
    return CLCUDA_OK;
}

static clcuda_status add_definition(clc_text *lines, char letter, const char *value) {
    size_t name = 0;
    while (clc_is_name_char(value[name]))
        name++;
    const char after = value[name];
    if (!name || clc_is_digit(value[0]) || (after && (letter == 'U' || !strchr("=(", after))))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "build option '-%c%s' does not name a macro",
                        letter, value);
    if (value[strlen(value) - 1] == '\\')
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "build option '-%c%s' ends with a backslash",
                        letter, value);
    const size_t head = strcspn(value, "=");
    clc_text_format(lines, "#undef %.*s\n", (int)name, value);
    if (letter == 'D')
        clc_text_format(lines, "#define %.*s %s\n", (int)head, value,
                        value[head] ? value + head + 1 : "1");
    return CLCUDA_OK;
}

/* A folder's name may hold anything. Ported code may also have put it in quotes. */
static clcuda_status add_folder(clc_arena *arena, const char *option, const char *folder,
                                bool were_built, clc_options *options) {
    const size_t length = strlen(folder);
    if (length > 2 && *folder == '"' && strchr(folder + 1, '"') == folder + length - 1)
        return clc_strings_add(arena, &options->folders,
                               clc_arena_copy(arena, folder + 1, length - 2));
    const clcuda_status status = were_built ? CLCUDA_OK : check_single(option);
    return status && !is_folder(folder) ? status
                                        : clc_strings_add(arena, &options->folders, folder);
}

static clcuda_status add_flag(clc_arena *arena, const char *option, clc_options *options) {
    static const char prefix[] = "-cl-std=CL";
    if (clc_starts_with(option, prefix)) {
        const char *version = option + strlen(prefix);
        if (!clc_is_digit(version[0]) || version[1] != '.' || !clc_is_digit(version[2]) ||
            version[3])
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "build option '%s' names no version; write it like -cl-std=CL1.2",
                            option);
        options->language_version = (unsigned)((version[0] - '0') * 100 + (version[2] - '0') * 10);
        return clc_strings_add(arena, &options->standard, option);
    }
    if (strcmp(option, "-g") == 0 || strcmp(option, "-lineinfo") == 0) {
        options->flags |= CLC_BUILD_LINE_INFO;
        return CLCUDA_OK;
    }
    for (size_t i = 0; i < CLC_COUNT(standard_options); i++) {
        if (strcmp(option, standard_options[i].name) == 0) {
            options->flags |= standard_options[i].flags;
            return clc_strings_add(arena, &options->standard, option);
        }
    }
    return clc_strings_add(arena, &options->other, option);
}

static clcuda_status parse(clc_arena *arena, const clc_strings *given, bool were_built,
                           clc_options *options, clc_text *definitions) {
    for (size_t i = 0; i < given->count; i++) {
        const char *option = given->items[i] + strspn(given->items[i], " \t");
        if (!*option)
            continue;
        if (strcmp(option, "-clcuda-check") == 0) {
            options->flags |= CLC_BUILD_CHECKED;
            continue;
        }
        if (option[0] != '-' || !option[1] || !strchr("DUI", option[1])) {
            CLC_TRY(check_single(option));
            CLC_TRY(add_flag(arena, option, options));
            continue;
        }
        const char *value = option + 2 + strspn(option + 2, " \t");
        if (!*value && i + 1 < given->count)
            value = given->items[++i];
        if (!*value)
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "build option '%s' needs a value", option);
        if (option[1] == 'I') {
            CLC_TRY(add_folder(arena, given->items[i], value, were_built, options));
        } else {
            CLC_TRY(check_single(given->items[i]));
            CLC_TRY(add_definition(definitions, option[1], value));
        }
    }
    return CLCUDA_OK;
}

clcuda_status clc_options_parse(clc_arena *arena, const clc_strings *given, bool were_built,
                                clc_options *options) {
    clc_text definitions = {0};
    *options = (clc_options){0};
    const clcuda_status status = parse(arena, given, were_built, options, &definitions);
    options->definitions = clc_text_finish(&definitions, arena);
    return !status && !options->definitions ? CLC_NO_MEMORY() : status;
}
