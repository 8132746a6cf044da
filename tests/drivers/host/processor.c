/* The host executor's processor. Its images are the shared libraries that nvrtc.c makes. */
#include "../processor.h"
#include "../stand_in.h"
#include "group.h"

#include <dlfcn.h>
#include <elf.h>
#include <pmmintrin.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PARAMETER_ALIGNMENT = 128, MAX_PARAMETERS = 1024 };

struct loaded_kernel {
    const host_kernel *code;
    const host_exports *exports;
};

struct loaded_module {
    void *library;
    const host_variable *variables;
    int file; /* stays open, or the next module would get its path, and so this library */
    loaded_kernel kernels[];
};

const char processor_name[] = "Host executor";

static void *open_library(int file, const Elf64_Ehdr *image) {
    /* The linker puts the table of sections last. */
    const size_t bytes = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    REQUIRE(file >= 0 && write(file, image, bytes) == (ssize_t)bytes, "the host is out of files");
    char path[64];
    /* Not /proc/self, which a debugger would take for its own. */
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

loaded_module *processor_load(const void *image) {
    if (memcmp(image, ELFMAG, SELFMAG) != 0 || ((const Elf64_Ehdr *)image)->e_machine == EM_CUDA) {
        fputs("host executor: the image is code for a real GPU\n", stderr);
        return NULL;
    }
    const int file = memfd_create("kernels", MFD_CLOEXEC);
    void *library = open_library(file, image);
    const host_exports *exports = library ? dlsym(library, "host_module") : NULL;
    REQUIRE(exports, dlerror());
    *exports->work_item = group_work_item();
    size_t count = 0;
    while (exports->kernels[count].name)
        count++;
    loaded_module *module = calloc(1, sizeof *module + (count + 1) * sizeof *module->kernels);
    REQUIRE(module, "the host is out of memory");
    module->library = library;
    module->variables = exports->variables;
    module->file = file;
    for (size_t i = 0; i < count; i++)
        module->kernels[i] = (loaded_kernel){&exports->kernels[i], exports};
    return module;
}

void processor_unload(loaded_module *module) {
    dlclose(module->library);
    close(module->file);
    free(module);
}

const loaded_kernel *processor_find(loaded_module *module, const char *name) {
    for (const loaded_kernel *kernel = module->kernels; kernel->code; kernel++)
        if (strcmp(kernel->code->name, name) == 0)
            return kernel;
    return NULL;
}

void *processor_variable(loaded_module *module, const char *name, size_t *bytes) {
    const host_variable *variable = module->variables;
    while (variable->name && strcmp(variable->name, name) != 0)
        variable++;
    *bytes = variable->bytes;
    return (void *)variable->address;
}

/* Where parameter number `index` lies among the arguments; past the last, their size. */
static size_t offset_of(const host_kernel *kernel, size_t index) {
    size_t slots = 0;
    for (size_t i = 0; i < index; i++)
        slots += (kernel->parameter_bytes[i] + PARAMETER_ALIGNMENT - 1) / PARAMETER_ALIGNMENT;
    return slots * PARAMETER_ALIGNMENT;
}

kernel_needs processor_needs(const loaded_kernel *kernel) {
    const host_kernel *code = kernel->code;
    return (kernel_needs){.max_group_size = code->max_group_size,
                          .static_local_bytes = code->static_local_bytes,
                          .argument_bytes = offset_of(code, code->parameter_count)};
}

void processor_pack(const loaded_kernel *kernel, const launch_shape *shape, void **parameters,
                    void *arguments) {
    (void)shape;
    const host_kernel *code = kernel->code;
    for (size_t i = 0; i < code->parameter_count; i++)
        memcpy((char *)arguments + offset_of(code, i), parameters[i], code->parameter_bytes[i]);
}

static host_index index_of(const uint32_t sizes[3]) {
    return (host_index){sizes[0], sizes[1], sizes[2]};
}

static const char *run_groups(group_job *job, char *dynamic_local, size_t dynamic_bytes) {
    host_index *id = &job->group_id;
    for (id->z = 0; id->z < job->groups.z; id->z++) {
        for (id->y = 0; id->y < job->groups.y; id->y++) {
            for (id->x = 0; id->x < job->groups.x; id->x++) {
                memset(dynamic_local, 0xa5, dynamic_bytes); /* so that an unwritten byte shows */
                const char *failure = group_run(job);
                if (failure)
                    return failure;
            }
        }
    }
    return NULL;
}

bool processor_run(const loaded_kernel *kernel, const launch_shape *shape, const void *arguments) {
    const host_kernel *code = kernel->code;
    const void *parameters[MAX_PARAMETERS];
    REQUIRE(!shape->is_cooperative || shape->groups[0] * shape->groups[1] * shape->groups[2] == 1,
            "the host executor runs one group at a time");
    REQUIRE(code->parameter_count <= MAX_PARAMETERS, "the kernel has too many parameters");
    for (size_t i = 0; i < code->parameter_count; i++)
        parameters[i] = (const char *)arguments + offset_of(code, i);
    group_job job = {code, parameters, kernel->exports->lanes,
                     .group_size = index_of(shape->group_size), .groups = index_of(shape->groups)};

    char *local = kernel->exports->dynamic_local;
    const size_t used = shape->dynamic_local_bytes;
    ASAN_POISON_MEMORY_REGION(local + used, HOST_DYNAMIC_LOCAL_BYTES - used);
    /* The CPU then flushes doubles too, which a GPU does not. */
    const unsigned mode = _mm_getcsr();
    if (kernel->exports->flushes_denormals)
        _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    const char *failure = run_groups(&job, local, used);
    _mm_setcsr(mode);
    ASAN_UNPOISON_MEMORY_REGION(local, HOST_DYNAMIC_LOCAL_BYTES);
    fflush(stdout); /* what the kernel printed */
    if (failure)
        fprintf(stderr, "host executor: in group (%u, %u, %u) of %s: %s\n", job.group_id.x,
                job.group_id.y, job.group_id.z, code->name, failure);
    return !failure;
}
