#include "options.h"

#include <ctype.h>

/* The first is the default, whatever that of a driver underneath is. */
static const char *const versions[] = {"-cl-std=CL1.2", "-cl-std=CL1.0", "-cl-std=CL1.1",
                                       "-cl-std=CL2.0", "-cl-std=CL3.0", NULL};
/* Most flags permit something. These ask for it, so one unit is enough for a link to have them. */
static const char *const demands[] = {"-cl-fp32-correctly-rounded-divide-sqrt", "-clcuda-check",
                                      "-cl-uniform-work-group-size", NULL};

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && !icd_starts_with(text, *starts))
        starts++;
    return *starts;
}

static bool contains(const char *const *list, const char *text) {
    while (*list && strcmp(*list, text) != 0)
        list++;
    return *list;
}

static bool is_for_preprocessor(const char *option) {
    return starts_with_any(option, (const char *const[]){"-D", "-U", "-I", NULL});
}

/* As in a shell, double quotes group and are dropped, unless a backslash comes first. The value of
 * a "-D" that stands alone joins it. Gives the end of what it has read. */
static const char *copy_option(const char *text, char *option) {
    bool is_quoted = false;
    char *end = option;
    for (; *text; text++) {
        *end = '\0';
        if (text[0] == '\\' && text[1] == '"')
            *end++ = *++text;
        else if (*text == '"')
            is_quoted = !is_quoted;
        else if (is_quoted || !isspace((unsigned char)*text))
            *end++ = *text;
        else if (end != option + strlen("-D") || !is_for_preprocessor(option))
            break;
    }
    *end = '\0';
    return text;
}

/* The list has room for the demands and a version. NULL: out of memory. */
static const char **split(const char *text) {
    text = text ? text : "";
    const size_t bytes = strlen(text) + 1;
    const size_t most = bytes / 2 + 2 + ICD_COUNT(demands);
    const char **list = calloc(1, most * sizeof *list + bytes);
    if (!list)
        return NULL;
    char *next = (char *)(list + most);
    for (size_t count = 0; *(text += strspn(text, " \t\n\v\f\r")); next += strlen(next) + 1) {
        text = copy_option(text, next);
        list[count++] = next;
    }
    return list;
}

static cl_int filter_for_compiler(const char **list) {
    static const char *const taken[] = {"-g",
                                        "-w",
                                        "-Werror",
                                        "-lineinfo",
                                        "-clcuda-check",
                                        "-cl-denorms-are-zero",
                                        "-cl-fast-relaxed-math",
                                        "-cl-finite-math-only",
                                        "-cl-fp32-correctly-rounded-divide-sqrt",
                                        "-cl-kernel-arg-info",
                                        "-cl-mad-enable",
                                        "-cl-no-signed-zeros",
                                        "-cl-opt-disable",
                                        "-cl-single-precision-constant",
                                        "-cl-strict-aliasing",
                                        "-cl-uniform-work-group-size",
                                        "-cl-unsafe-math-optimizations",
                                        NULL};
    /* Hints that change no result. Programs pass NVIDIA's whenever the device is of that make. */
    static const char *const hints[] = {"-cl-nv-", "-cl-no-subgroup-ifp", "-O", "-W", NULL};
    const char *version = versions[0];
    const char **first = list;
    const char **kept = list;
    for (; *list; list++) {
        if (contains(versions, *list)) {
            version = *list;
            continue;
        }
        if (!contains(taken, *list) && starts_with_any(*list, hints))
            continue;
        const bool has_value = strlen(*list) > strlen("-D");
        if (!contains(taken, *list) && !(is_for_preprocessor(*list) && has_value)) {
            *first = *list;
            return CL_INVALID_BUILD_OPTIONS;
        }
        *kept++ = *list;
    }
    kept[0] = version;
    kept[1] = NULL;
    return CL_SUCCESS;
}

cl_int icd_compiler_options(const char *text, const char ***list) {
    *list = split(text);
    return *list ? filter_for_compiler(*list) : CL_OUT_OF_HOST_MEMORY;
}

/* Leaves in `shared` the flags that `own` has too. */
static void intersect(const char **shared, const char *const *own) {
    const char **kept = shared;
    for (; *shared; shared++)
        if (contains(own, *shared) && !is_for_preprocessor(*shared) &&
            !contains(versions, *shared) && !contains(demands, *shared))
            *kept++ = *shared;
    *kept = NULL;
}

cl_int icd_shared_options(const char *const *texts, size_t count, const char ***list) {
    const char *latest = "";
    const char **shared = *list = split(texts[0]);
    if (!shared)
        return CL_OUT_OF_HOST_MEMORY;
    bool is_demanded[ICD_COUNT(demands)] = {0};
    for (size_t i = 0; i < count; i++) {
        const char **own = NULL;
        const cl_int code = icd_compiler_options(texts[i], &own);
        for (size_t k = 0; !code && versions[k]; k++)
            if (contains(own, versions[k]) && strcmp(versions[k], latest) > 0)
                latest = versions[k];
        for (size_t k = 0; !code && demands[k]; k++)
            is_demanded[k] |= contains(own, demands[k]);
        if (!code)
            intersect(shared, own);
        free(own);
        ICD_TRY(code);
    }
    while (*shared)
        shared++;
    for (size_t k = 0; demands[k]; k++)
        if (is_demanded[k])
            *shared++ = demands[k];
    shared[0] = latest;
    shared[1] = NULL;
    return CL_SUCCESS;
}

/* The linker's other options only permit things, so they need not be acted on. */
cl_int icd_linker_options(cl_context context, const char *text, bool *makes_library) {
    static const char *const known[] = {"-create-library",      "-enable-link-options",
                                        "-cl-denorms-are-zero", "-cl-no-signed-zeros",
                                        "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
                                        "-cl-finite-math-only", "-cl-fast-relaxed-math",
                                        "-cl-no-subgroup-ifp",  NULL};
    const char **list = split(text);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code = CL_SUCCESS;
    *makes_library = contains(list, "-create-library");
    if (contains(list, "-enable-link-options") && !*makes_library)
        code = ICD_REFUSE(context, CL_INVALID_LINKER_OPTIONS,
                          "-enable-link-options needs -create-library");
    for (const char **option = list; *option && !code; option++)
        if (!contains(known, *option))
            code = ICD_REFUSE(context, CL_INVALID_LINKER_OPTIONS,
                              "'%s' is not an option of OpenCL's linker", *option);
    free(list);
    return code;
}
