#include "command.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *target, *output;
    clcuda_language language;
    bool strip, native, emit_source;
    word_list files, options, instances;
} request;

/* `prefix` is in lower case, and `text` in any. */
static bool starts_with(const char *text, const char *prefix) {
    for (; *prefix; prefix++, text++)
        if (tolower((unsigned char)*text) != *prefix)
            return false;
    return true;
}

static bool is_architecture(const char *text) {
    return starts_with(text, "sm_") || starts_with(text, "gfx");
}

static clcuda_device *open_device(const char *target) {
    const char *which = target ? strchr(target, ':') : NULL;
    const bool architecture = which && !starts_with(target, "opencl") && is_architecture(which + 1);
    return architecture ? clcuda_device_open_target(target) : clcuda_device_open(target);
}

static bool save(clcuda_program *program, const request *r) {
    size_t bytes = 0;
    const void *data = r->native  ? clcuda_program_native_code(program, &bytes)
                       : r->strip ? clcuda_program_stripped_binary(program, &bytes)
                                  : clcuda_program_binary(program, &bytes);
    return data && write_file(r->output, data, bytes);
}

/* The whole log goes to stderr, where an error's message would quote only its start. */
static bool build(clcuda_program *program, const request *r) {
    void *user = NULL;
    const clcuda_error_handler handler = clcuda_get_error_handler(&user);
    clcuda_set_error_handler(NULL, NULL);
    const clcuda_status status = clcuda_program_build(program, r->options.words);
    clcuda_set_error_handler(handler, user);
    const char *log = clcuda_program_build_log(program);
    fputs(log, stderr);
    if (status && *log)
        fprintf(stderr, "%sclcuda: '%s' does not build\n", log[strlen(log) - 1] == '\n' ? "" : "\n",
                r->files.words[0]);
    else if (status)
        handler(clcuda_last_error(), user);
    return !status;
}

/* Leaves out what is not known. */
static void print_resources(clcuda_program *program, size_t index, clcuda_device *device) {
    const clcuda_kernel_info *info = clcuda_program_kernel_info(program, index);
    printf("    ");
    if (info->registers)
        printf("%" PRIu32 " registers, ", info->registers);
    if (info->scalar_registers)
        printf("%" PRIu32 " scalar registers, ", info->scalar_registers);
    if (info->spills || info->scalar_registers || (info->registers && !info->private_memory))
        printf("%" PRIu32 " spills, ", info->spills);
    printf("%" PRIu64 " bytes private, %" PRIu64 " bytes local", info->private_memory,
           info->local_memory);
    if (info->occupancy_percent)
        printf(", occupancy %" PRIu32 "%%", info->occupancy_percent);
    if (clcuda_device_has_feature(device, CLCUDA_FEATURE_COOPERATIVE_LAUNCH)) {
        clcuda_kernel *kernel =
            clcuda_kernel_create(program, clcuda_program_kernel_signature(program, index)->name);
        const size_t size = clcuda_kernel_suggested_group_size(kernel);
        printf(", %zu groups of %zu at once", clcuda_kernel_resident_groups(kernel, size, 0), size);
        clcuda_kernel_release(kernel);
    }
    printf("\n");
}

static int compile_program(clcuda_program *program, clcuda_device *device, const request *r) {
    for (size_t i = 1; i < r->files.count; i++)
        clcuda_program_add_unit_from_file(program, r->files.words[i]);
    clcuda_program_set_language(program, r->language);
    for (size_t i = 0; i < r->instances.count; i++)
        clcuda_program_add_instance(program, r->instances.words[i]);
    const bool built = !clcuda_last_error() && build(program, r);
    if (r->emit_source)
        fputs(clcuda_program_compiled_source(program), stdout);
    if (!built || (r->output && !save(program, r)))
        return EXIT_FAILURE;
    if (!clcuda_program_kernel_count(program))
        fprintf(stderr, "clcuda: warning: there is no kernel; a template needs --instance\n");
    for (size_t i = 0; !r->emit_source && i < clcuda_program_kernel_count(program); i++) {
        puts(clcuda_program_kernel_signature(program, i)->text);
        print_resources(program, i, device);
    }
    return EXIT_SUCCESS;
}

/* The value of a misspelt option is taken for a file. */
static void name_unknown_options(const request *r) {
    for (size_t i = 0; i < r->options.count; i++)
        if (starts_with(r->options.words[i], "--") && !strchr(r->options.words[i], '='))
            fprintf(stderr, "clcuda: note: %s is not this command's option, and takes no value\n",
                    r->options.words[i]);
}

static int compile(const request *r) {
    clcuda_device *device = open_device(r->target);
    clcuda_context *context = clcuda_context_create(device);
    clcuda_program *program = clcuda_program_create_from_file(context, r->files.words[0]);
    const int status = compile_program(program, device, r);
    if (clcuda_last_error() && clcuda_last_error()->status == CLCUDA_ERROR_FILE)
        name_unknown_options(r);
    clcuda_program_release(program);
    clcuda_context_release(context);
    clcuda_device_release(device);
    return status;
}

/* Finds what the table of options cannot, and sets the language. */
static int check_request(const command_line *line, const char *language, request *r) {
    if (language && strcmp(language, "opencl") == 0)
        r->language = CLCUDA_LANGUAGE_OPENCL_C;
    else if (language && strcmp(language, "c++") == 0)
        r->language = CLCUDA_LANGUAGE_CUDA_CXX;
    else if (language)
        return usage_error(line, "the language is opencl or c++, not ", language);
    if (r->target && is_architecture(r->target))
        return usage_error(line, "a target starts with cuda: or hip:, and is not just ", r->target);
    if ((r->strip || r->native) && !r->output)
        fputs("clcuda: warning: nothing is saved without -o\n", stderr);
    else if (r->strip && r->native)
        fputs("clcuda: warning: --strip does nothing beside --native\n", stderr);
    for (size_t i = 0; r->output && i < r->files.count; i++)
        if (is_same_file(r->files.words[i], r->output))
            return usage_error(line, "the output would overwrite the source: ", r->output);
    return r->files.count ? EXIT_SUCCESS : usage_error(line, "no file given", "");
}

int run_compile(int argc, char **argv) {
    request r = {0};
    const char *language = NULL;
    const option_row options[] = {
        {"--target", "TARGET",
         "cuda:sm_90 or hip:gfx90a, which need no GPU, or a device's selector;\n"
         "without it, $CLCUDA_DEVICE or the best device",
         .text = &r.target},
        {"-o", "OUT", "save a binary for clcuda_program_create_from_binary", .text = &r.output},
        {"--strip", NULL, "leave the source out of it", .is_given = &r.strip},
        {"--native", NULL, "save PTX, a code object or the driver's binary instead",
         .is_given = &r.native},
        {"--emit-source", NULL, "print what the compiler is given, such as the translation to C++",
         .is_given = &r.emit_source},
        {"--instance", "NAME", "instantiate a C++ template, such as 'fill<int>'",
         .values = &r.instances},
        {"--language", "LANG", "opencl or c++, where the guess is wrong", .text = &language},
        {"-D", "NAME[=VALUE]", "define a macro", .as_typed = &r.options},
        {"-U", "NAME", "undefine a macro", .as_typed = &r.options},
        {"-I", "FOLDER", "look there for included files", .as_typed = &r.options},
        {0},
    };
    const command_line line = {
        "clcuda compile",
        "FILE... [--target TARGET] [-o OUT] [OPTION...]",
        "Compiles and links the files, and prints each kernel's signature, and below it the\n"
        "registers, spills, memory and occupancy that are known. An option that is not listed\n"
        "here, such as -DN=4 or -cl-std=CL2.0, goes to the build.",
        options,
        .operands = &r.files,
        .other_options = &r.options,
    };
    read_command_line(&line, argc, argv);
    int status = check_request(&line, language, &r);
    if (status == EXIT_SUCCESS)
        status = compile(&r);
    free(r.files.words);
    free(r.options.words);
    free(r.instances.words);
    return status;
}
