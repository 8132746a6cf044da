#include "command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *target, *output;
    clcuda_language language;
    bool strip, native, emit_source;
    const char **files, **options, **instances; /* each has room for all arguments and a NULL */
    size_t file_count, option_count, instance_count;
} request;

/* Matches "--name VALUE" and "--name=VALUE". `*value` is NULL if the value is missing. */
static bool takes_value(const char *name, char **args, int *index, const char **value) {
    const size_t length = strlen(name);
    const char *arg = args[*index];
    if (strncmp(arg, name, length) != 0 || (arg[length] && arg[length] != '='))
        return false;
    *value = arg[length] ? arg + length + 1 : args[++*index];
    return true;
}

static int parse(int count, char **args, request *r) {
    for (int i = 0; i < count; i++) {
        const char *arg = args[i];
        const char *value = "";
        if (takes_value("--target", args, &i, &value)) {
            r->target = value;
        } else if (takes_value("-o", args, &i, &value)) {
            r->output = value;
        } else if (takes_value("--instance", args, &i, &value)) {
            r->instances[r->instance_count++] = value;
        } else if (takes_value("--language", args, &i, &value)) {
            if (value && strcmp(value, "opencl") != 0 && strcmp(value, "c++") != 0)
                return usage_error(&compile_command, "the language is opencl or c++, not ", value);
            r->language =
                value && *value == 'o' ? CLCUDA_LANGUAGE_OPENCL_C : CLCUDA_LANGUAGE_CUDA_CXX;
        } else if (strcmp(arg, "--strip") == 0) {
            r->strip = true;
        } else if (strcmp(arg, "--emit-source") == 0) {
            r->emit_source = true;
        } else if (strcmp(arg, "--native") == 0) {
            r->native = true;
        } else if (arg[0] == '-') {
            r->options[r->option_count++] = arg;
            if (arg[1] && strchr("DUI", arg[1]) && !arg[2])
                r->options[r->option_count++] = value = args[++i];
        } else {
            r->files[r->file_count++] = arg;
        }
        if (!value)
            return usage_error(&compile_command, "a value must follow ", arg);
    }
    return r->file_count ? EXIT_SUCCESS : usage_error(&compile_command, "no file given", "");
}

static clcuda_device *open_device(const char *target) {
    const char *which = target ? strchr(target, ':') : NULL;
    const bool architecture =
        which && strncasecmp(target, "opencl", 6) != 0 &&
        (strncasecmp(which, ":sm_", 4) == 0 || strncasecmp(which, ":gfx", 4) == 0);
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
    const clcuda_status status = clcuda_program_build(program, r->options);
    clcuda_set_error_handler(handler, user);
    const char *log = clcuda_program_build_log(program);
    fputs(log, stderr);
    if (status && *log)
        fprintf(stderr, "%sclcuda: '%s' does not build\n", log[strlen(log) - 1] == '\n' ? "" : "\n",
                r->files[0]);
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
        CLCUDA_AUTO(kernel)
        kernel =
            clcuda_kernel_create(program, clcuda_program_kernel_signature(program, index)->name);
        const size_t size = clcuda_kernel_suggested_group_size(kernel);
        printf(", %zu groups of %zu at once", clcuda_kernel_resident_groups(kernel, size, 0), size);
    }
    printf("\n");
}

static int compile(const request *r) {
    for (size_t i = 0; r->output && i < r->file_count; i++)
        if (is_same_file(r->files[i], r->output))
            return usage_error(&compile_command,
                               "the output would overwrite the source: ", r->output);
    CLCUDA_AUTO(device) device = open_device(r->target);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(context, r->files[0]);
    for (size_t i = 1; i < r->file_count; i++)
        clcuda_program_add_unit_from_file(program, r->files[i]);
    clcuda_program_set_language(program, r->language);
    for (size_t i = 0; i < r->instance_count; i++)
        clcuda_program_add_instance(program, r->instances[i]);
    const bool built = !clcuda_last_error() && build(program, r);
    if (r->emit_source)
        fputs(clcuda_program_compiled_source(program), stdout);
    if (!built || (r->output && !save(program, r)))
        return EXIT_FAILURE;
    for (size_t i = 0; !r->emit_source && i < clcuda_program_kernel_count(program); i++) {
        puts(clcuda_program_kernel_signature(program, i)->text);
        print_resources(program, i, device);
    }
    return EXIT_SUCCESS;
}

static int run(int count, char **args) {
    const size_t room = (size_t)count + 2;
    const char **lists = calloc(3 * room, sizeof *lists);
    if (!lists) {
        perror("clcuda");
        return EXIT_FAILURE;
    }
    request r = {.files = lists, .options = lists + room, .instances = lists + 2 * room};
    int status = parse(count, args, &r);
    if (status == EXIT_SUCCESS)
        status = compile(&r);
    free(lists);
    return status;
}

const command compile_command = {
    "compile",
    "compile kernel files, with or without the GPU, and list their kernels",
    "usage: clcuda compile FILE... [--target TARGET] [-o OUT] [OPTION...]\n\n"
    "Compiles and links the files, and prints each kernel's signature, and below it the\n"
    "registers, spills, memory and occupancy that are known.\n\n"
    "  --target TARGET   cuda:sm_90 or hip:gfx90a, which need no GPU, or a device's selector;\n"
    "                    without it, $CLCUDA_DEVICE or the best device\n"
    "  -o OUT            save a binary for clcuda_program_create_from_binary\n"
    "  --strip           leave the source out of it\n"
    "  --native          save PTX, a code object or the driver's binary instead\n"
    "  --emit-source     print what the compiler is given, such as the translation to C++\n"
    "  --instance NAME   instantiate a C++ template, such as 'fill<int>'\n"
    "  --language LANG   opencl or c++, where the guess is wrong\n"
    "  -DNAME[=VALUE], -IFOLDER, -cl-... and any other option go to the build.\n",
    run,
};
