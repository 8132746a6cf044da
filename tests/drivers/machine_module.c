/* The modules and functions of machine.h. */
#include "machine_parts.h"

#include <stdlib.h>

typedef struct function {
    struct function *next;
    const loaded_kernel *kernel;
    int dynamic_local_bytes; /* the most that a launch may ask for, or 0 if that was never set */
} function;

/* One that the host has asked for. It counts as device memory. */
typedef struct variable {
    struct variable *next;
    void *address;
} variable;

typedef struct {
    loaded_module *code;
    function *functions;
    variable *variables;
} module;

int machine_module(void **handle, const void *image) {
    loaded_module *code = processor_load(image);
    if (!code)
        return INVALID_IMAGE;
    module *m = *handle = machine_make("module", sizeof *m);
    m->code = code;
    return 0;
}

void machine_destroy_module(void *handle) {
    module *m = machine_use(handle, "module");
    machine_finish_all();
    for (function *f = m->functions, *next; f; f = next) {
        next = f->next;
        stand_in_forget(f, "function");
        free(f);
    }
    for (variable *v = m->variables, *next; v; v = next) {
        next = v->next;
        stand_in_forget(v->address, "memory");
        free(v);
    }
    processor_unload(m->code);
    stand_in_forget(m, "module");
    free(m);
}

int machine_function(void **handle, void *in, const char *name) {
    module *m = machine_use(in, "module");
    const loaded_kernel *kernel = processor_find(m->code, name);
    if (!kernel)
        return NOT_FOUND;
    function *f = m->functions;
    while (f && f->kernel != kernel)
        f = f->next;
    if (!f) {
        f = machine_make("function", sizeof *f);
        *f = (function){.next = m->functions, .kernel = kernel};
        m->functions = f;
    }
    *handle = f;
    return 0;
}

int machine_variable(void **address, size_t *bytes, void *in, const char *name) {
    module *m = machine_use(in, "module");
    *address = processor_variable(m->code, name, bytes);
    if (!*address)
        return NOT_FOUND;
    variable *v = malloc(sizeof *v);
    REQUIRE(v, "the host is out of memory");
    *v = (variable){m->variables, stand_in_track(*address, "memory", *bytes, *machine_current())};
    m->variables = v;
    return 0;
}

const loaded_kernel *machine_kernel_of(void *handle) {
    return ((function *)machine_use(handle, "function"))->kernel;
}

/* The numbers are those of both vendors. */
int machine_function_attribute(void *handle, int attribute) {
    const kernel_needs needs = processor_needs(machine_kernel_of(handle));
    switch (attribute) {
    case 0: return needs.max_group_size;
    case 1: return needs.static_local_bytes;
    case 3: return needs.private_bytes;
    case 4: return needs.registers;
    default: stand_in_breach("an unknown attribute is asked for");
    }
}

int machine_occupancy(void *handle, int group_size, size_t dynamic_bytes, int unit_bytes) {
    enum { UNIT_ITEMS = 2048, UNIT_GROUPS = 32 };
    const size_t bytes =
        dynamic_bytes + (size_t)processor_needs(machine_kernel_of(handle)).static_local_bytes;
    REQUIRE(group_size > 0, "the group is empty");
    const int by_items =
        group_size > UNIT_ITEMS / UNIT_GROUPS ? UNIT_ITEMS / group_size : UNIT_GROUPS;
    const int by_memory = bytes ? (int)((size_t)unit_bytes / bytes) : by_items;
    return by_items < by_memory ? by_items : by_memory;
}

void machine_allow_dynamic_local(void *handle, int bytes) {
    REQUIRE(bytes >= 0, "the size is negative");
    ((function *)machine_use(handle, "function"))->dynamic_local_bytes = bytes;
}

int machine_launch(void *handle, launch_shape shape, int local_bytes, void *on, void **parameters) {
    REQUIRE(stand_in_find(handle, "function")->device == machine_stream_device(on),
            "the function is another device's");
    const function *f = handle;
    const kernel_needs needs = processor_needs(f->kernel);
    const uint64_t group_size =
        (uint64_t)shape.group_size[0] * shape.group_size[1] * shape.group_size[2];
    REQUIRE(shape.groups[0] && shape.groups[1] && shape.groups[2] && group_size,
            "the launch is empty");
    const int allowed =
        f->dynamic_local_bytes ? f->dynamic_local_bytes : local_bytes - needs.static_local_bytes;
    if (group_size > (uint64_t)needs.max_group_size || (int64_t)shape.dynamic_local_bytes > allowed)
        return INVALID_VALUE;
    machine_enqueue_launch(on, f->kernel, shape, parameters);
    return 0;
}
