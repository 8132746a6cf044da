/* Loads a code object, and reads its kernels from its metadata. */
#include "instruction.h"
#include "simulator.h"
#include "stand_in.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef amd_comgr_metadata_node_t node;

enum { READ_AHEAD = 64 }; /* by the disassembler, and by scalar loads that were widened */

#define COMGR(call) REQUIRE((call) == AMD_COMGR_STATUS_SUCCESS, "comgr cannot read the code object")

const char processor_name[] = "Simulated AMD GPU";

static loaded_module *modules;

void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count ? count : 1, bytes);
    REQUIRE(memory, "the host is out of memory");
    return memory;
}

/* ---- ELF ---- */

static const void *at_offset(const Elf64_Ehdr *file, size_t offset) {
    return (const char *)file + offset;
}

static const Elf64_Shdr *section(const Elf64_Ehdr *file, size_t index) {
    return (const Elf64_Shdr *)at_offset(file, file->e_shoff) + index;
}

static void load_segments(loaded_module *module, const Elf64_Ehdr *file) {
    const Elf64_Phdr *segments = at_offset(file, file->e_phoff);
    for (size_t i = 0; i < file->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD) /* they are sorted */
            module->image_bytes = segments[i].p_vaddr + segments[i].p_memsz + READ_AHEAD;
    enum { PAGE = 4096 };
    module->image = aligned_alloc(PAGE, (module->image_bytes / PAGE + 1) * PAGE);
    REQUIRE(module->image, "the host is out of memory");
    memset(module->image, 0, module->image_bytes);
    for (size_t i = 0; i < file->e_phnum; i++)
        if (segments[i].p_type == PT_LOAD)
            memcpy(module->image + segments[i].p_vaddr, at_offset(file, segments[i].p_offset),
                   segments[i].p_filesz);
}

static void relocate(loaded_module *module, const Elf64_Ehdr *file, const Elf64_Shdr *table) {
    enum { ABSOLUTE_64 = 3, RELATIVE_64 = 13 };
    const Elf64_Rela *entries = at_offset(file, table->sh_offset);
    const Elf64_Sym *symbols = at_offset(file, section(file, table->sh_link)->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        const uint64_t type = ELF64_R_TYPE(entries[i].r_info);
        REQUIRE(type == ABSOLUTE_64 || type == RELATIVE_64, "the simulator lacks a relocation");
        const uint64_t address = (uintptr_t)module->image +
                                 symbols[ELF64_R_SYM(entries[i].r_info)].st_value +
                                 (uint64_t)entries[i].r_addend;
        memcpy(module->image + entries[i].r_offset, &address, sizeof address);
    }
}

/* The table and its names lie in a segment, and so in the image. */
static void find_symbols(loaded_module *module, const Elf64_Ehdr *file, const Elf64_Shdr *table) {
    module->symbols = (const void *)(module->image + table->sh_addr);
    module->symbol_count = table->sh_size / sizeof(Elf64_Sym);
    module->symbol_names = (const char *)module->image + section(file, table->sh_link)->sh_addr;
}

void *processor_variable(loaded_module *module, const char *name, size_t *bytes) {
    for (const Elf64_Sym *s = module->symbols; s < module->symbols + module->symbol_count; s++) {
        *bytes = s->st_size;
        if (strcmp(name, module->symbol_names + s->st_name) == 0)
            return module->image + s->st_value;
    }
    return NULL;
}

/* ---- Metadata ---- */

/* The caller frees it. Empty if the key is absent. */
static char *text_at(node map, const char *key) {
    node value;
    size_t bytes = 0;
    if (amd_comgr_metadata_lookup(map, key, &value))
        return allocate(1, 1);
    COMGR(amd_comgr_get_metadata_string(value, &bytes, NULL));
    char *text = allocate(bytes + 1, 1);
    COMGR(amd_comgr_get_metadata_string(value, &bytes, text));
    amd_comgr_destroy_metadata(value);
    return text;
}

static unsigned number_at(node map, const char *key) {
    char *text = text_at(map, key);
    const unsigned number = (unsigned)strtoul(text, NULL, 10);
    free(text);
    return number;
}

static size_t length_at(node map, const char *key) {
    node list;
    size_t length = 0;
    if (amd_comgr_metadata_lookup(map, key, &list))
        return 0;
    COMGR(amd_comgr_get_metadata_list_size(list, &length));
    amd_comgr_destroy_metadata(list);
    return length;
}

/* The caller destroys it. */
static node item_at(node map, const char *key, size_t index) {
    node list;
    node item;
    COMGR(amd_comgr_metadata_lookup(map, key, &list));
    COMGR(amd_comgr_index_list_metadata(list, index, &item));
    amd_comgr_destroy_metadata(list);
    return item;
}

static argument read_argument(node description) {
    static const struct {
        const char *prefix;
        argument_kind kind;
    } kinds[] = {
        {"hidden_block_count_", GROUP_COUNT},
        {"hidden_group_size_", GROUP_SIZE},
        {"hidden_grid_dims", DIMENSION_COUNT},
        {"hidden_dynamic_lds_size", DYNAMIC_LOCAL_BYTES},
        {"hidden_multigrid_sync_arg", GRID_STATE},
        {"hidden_hostcall_buffer", HOST_CALL_BUFFER},
        {"hidden_",
         ALWAYS_ZERO}, /* offsets, remainders, and pointers that fault if they are used */
        {"", EXPLICIT},
    };
    char *name = text_at(description, ".value_kind");
    size_t i = 0;
    while (!starts_with(name, kinds[i].prefix))
        i++;
    const argument_kind kind = kinds[i].kind;
    const int axis = kind == GROUP_COUNT || kind == GROUP_SIZE ? name[strlen(name) - 1] - 'x' : 0;
    free(name);
    return (argument){kind, (unsigned)axis, number_at(description, ".offset"),
                      number_at(description, ".size")};
}

static loaded_kernel read_kernel(loaded_module *module, node description) {
    char *symbol = text_at(description, ".symbol");
    loaded_kernel kernel = {
        .module = module,
        .name = text_at(description, ".name"),
        .descriptor = processor_variable(module, symbol, &(size_t){0}),
        .vector_registers = number_at(description, ".vgpr_count"),
        .accumulators = number_at(description, ".agpr_count"),
        .max_group_size = number_at(description, ".max_flat_workgroup_size"),
        .argument_count = length_at(description, ".args"),
    };
    REQUIRE(kernel.descriptor, "a kernel has no descriptor");
    free(symbol);
    kernel.arguments = allocate(kernel.argument_count, sizeof(argument));
    for (size_t i = 0; i < kernel.argument_count; i++) {
        const node item = item_at(description, ".args", i);
        kernel.arguments[i] = read_argument(item);
        amd_comgr_destroy_metadata(item);
    }
    return kernel;
}

static node read_metadata(const Elf64_Ehdr *file) {
    amd_comgr_data_t data;
    node root;
    const size_t bytes = file->e_shoff + file->e_shnum * sizeof(Elf64_Shdr);
    COMGR(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data));
    COMGR(amd_comgr_set_data(data, bytes, (const char *)file));
    COMGR(amd_comgr_get_data_metadata(data, &root));
    amd_comgr_release_data(data);
    return root;
}

/* ---- Modules ---- */

static loaded_module *load(const Elf64_Ehdr *file, node metadata, const char *target,
                           const char *architecture) {
    loaded_module *module = allocate(1, sizeof *module);
    char generation[8]; /* between "gfx" and two hexadecimal digits */
    snprintf(generation, sizeof generation, "%.*s", (int)strlen(architecture) - 5,
             architecture + 3);
    module->generation = (unsigned)strtoul(generation, NULL, 10);
    module->packs_ids = module->generation >= 11 || strcmp(architecture, "gfx90a") == 0 ||
                        starts_with(architecture, "gfx94");
    load_segments(module, file);
    for (size_t i = 0; i < file->e_shnum; i++) {
        if (section(file, i)->sh_type == SHT_RELA)
            relocate(module, file, section(file, i));
        if (section(file, i)->sh_type == SHT_DYNSYM)
            find_symbols(module, file, section(file, i));
    }
    module->kernel_count = length_at(metadata, "amdhsa.kernels");
    module->kernels = allocate(module->kernel_count, sizeof(loaded_kernel));
    for (size_t i = 0; i < module->kernel_count; i++) {
        const node item = item_at(metadata, "amdhsa.kernels", i);
        module->kernels[i] = read_kernel(module, item);
        amd_comgr_destroy_metadata(item);
    }
    open_decoder(module, target);
    module->next = modules;
    return modules = module;
}

loaded_module *processor_load(const void *image) {
    const Elf64_Ehdr *file = image;
    if (memcmp(image, ELFMAG, SELFMAG) != 0 || file->e_machine != EM_AMDGPU) {
        fprintf(stderr, "%s: the image is no code object\n", processor_name);
        return NULL;
    }
    const char *architecture = stand_in_text("STAND_IN_ARCHITECTURE", "gfx90a");
    const node metadata = read_metadata(file);
    char *target = text_at(metadata, "amdhsa.target"); /* "amdgcn-amd-amdhsa--gfx90a" */
    loaded_module *module = NULL;
    if (strstr(target, architecture))
        module = load(file, metadata, target, architecture);
    else
        fprintf(stderr, "%s: code for %s cannot run on %s\n", processor_name, target, architecture);
    free(target);
    amd_comgr_destroy_metadata(metadata);
    return module;
}

void processor_unload(loaded_module *module) {
    loaded_module **link = &modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    close_decoder(module);
    for (size_t i = 0; i < module->kernel_count; i++) {
        free(module->kernels[i].name);
        free(module->kernels[i].arguments);
    }
    free(module->kernels);
    free(module->image);
    free(module);
}

const loaded_kernel *processor_find(loaded_module *module, const char *name) {
    for (size_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, name) == 0)
            return &module->kernels[i];
    return NULL;
}

kernel_needs processor_needs(const loaded_kernel *kernel) {
    return (kernel_needs){.max_group_size = (int)kernel->max_group_size,
                          .static_local_bytes = (int)kernel->descriptor->local_bytes,
                          .private_bytes = (int)kernel->descriptor->private_bytes,
                          .registers = (int)kernel->vector_registers,
                          .argument_bytes = kernel->descriptor->argument_bytes + READ_AHEAD};
}

size_t simulator_executed(const char *word) {
    size_t total = 0;
    stand_in_enter(NULL);
    for (const loaded_module *module = modules; module; module = module->next)
        for (size_t i = 0; i < module->image_bytes / WORD_BYTES; i++)
            if (module->decoded[i] && strstr(module->decoded[i]->text, word))
                total += module->decoded[i]->executions;
    stand_in_leave();
    return total;
}
