/* A processor that takes a vendor's real code and runs none of it. It does what the kernel of
 * tests/kernels/mix.cl would, so that the order of launches shows in the data. */
#include "processor.h"
#include "stand_in.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

struct loaded_module {
    char variable[1000];
};

struct loaded_kernel {
    bool is_mix;
};

typedef struct {
    unsigned char *to;
    const unsigned char *from;
    uint32_t count, value;
} mix_arguments;

const char processor_name[] = "Stand-in";

loaded_module *processor_load(const void *image) {
    const Elf64_Ehdr *elf = image;
    REQUIRE(memcmp(image, ELFMAG, SELFMAG) == 0 ? elf->e_machine == (IS_HIP ? EM_AMDGPU : EM_CUDA)
                                                : strstr(image, ".version") != NULL,
            "the image is no code for this vendor");
    return aligned_alloc(1024, 1024);
}

void processor_unload(loaded_module *module) {
    free(module);
}

const loaded_kernel *processor_find(loaded_module *module, const char *name) {
    static const loaded_kernel mix = {true};
    static const loaded_kernel other = {false};
    (void)module;
    return strcmp(name, "mix_in_cl") == 0 ? &mix : &other;
}

/* Every name stands for the same one. */
void *processor_variable(loaded_module *module, const char *name, size_t *bytes) {
    (void)name;
    *bytes = sizeof module->variable;
    return module->variable;
}

kernel_needs processor_needs(const loaded_kernel *kernel) {
    (void)kernel;
    return (kernel_needs){.max_group_size = 1024, .argument_bytes = sizeof(mix_arguments)};
}

void processor_pack(const loaded_kernel *kernel, const launch_shape *shape, void **parameters,
                    void *arguments) {
    (void)shape;
    if (kernel->is_mix)
        *(mix_arguments *)arguments =
            (mix_arguments){*(void **)parameters[0], *(void **)parameters[1],
                            *(uint32_t *)parameters[2], *(uint32_t *)parameters[3]};
}

bool processor_run(const loaded_kernel *kernel, const launch_shape *shape, const void *arguments) {
    if (!kernel->is_mix)
        return true;
    const mix_arguments *mix = arguments;
    const size_t items = (size_t)shape->groups[0] * shape->group_size[0];
    const size_t count = mix->count < items ? mix->count : items;
    REQUIRE(stand_in_memory(mix->to, count, "memory") &&
                stand_in_memory(mix->from, count, "memory"),
            "an access is in no allocation");
    for (size_t i = 0; i < count; i++)
        mix->to[i] = (unsigned char)(mix->to[i] * 3U + mix->from[i] + mix->value);
    return true;
}
