#include "start.h"

#include "host_call.h"

#include <string.h>

/* Bits of a descriptor's properties. The first ones each ask for a value in scalar registers. */
enum {
    STACK_DESCRIPTOR,
    PACKET_ADDRESS,
    QUEUE_ADDRESS,
    ARGUMENTS_ADDRESS,
    HAS_32_LANES = 10,
    HAS_DYNAMIC_STACK = 11
};

/* Where fields start in its resources1, and in its resources2. */
enum { FLOAT_DENORMALS = 16 };
enum { USER_REGISTER_COUNT = 1, WANTS_GROUP_ID = 7, LAST_ITEM_AXIS = 11 };

enum { DYNAMIC_STACK_BYTES = 16 << 10 }; /* for recursion, whose depth no compiler knows */

static bool has_property(const loaded_kernel *kernel, unsigned bit) {
    return kernel->descriptor->properties >> bit & 1;
}

unsigned lanes_of(const loaded_kernel *kernel) {
    return has_property(kernel, HAS_32_LANES) ? 32 : 64;
}

size_t private_bytes_of(const loaded_kernel *kernel) {
    return kernel->descriptor->private_bytes +
           (has_property(kernel, HAS_DYNAMIC_STACK) ? DYNAMIC_STACK_BYTES : 0U);
}

/* What ROCm's device library calls mg_info. On some chips the barrier across the grid counts in it.
 */
static struct {
    uint64_t of_several_grids[4];
    uint32_t counter[2], groups;
} grid_state;

region start_grid_state(const launch_shape *shape) {
    grid_state.groups = shape->groups[0] * shape->groups[1] * shape->groups[2];
    return (region){(unsigned char *)&grid_state, sizeof grid_state};
}

static uint64_t hidden_value(const argument *hidden, const launch_shape *shape) {
    switch (hidden->kind) {
    case GROUP_COUNT: return shape->groups[hidden->axis];
    case GROUP_SIZE: return shape->group_size[hidden->axis];
    case DIMENSION_COUNT: return 3;
    case DYNAMIC_LOCAL_BYTES: return shape->dynamic_local_bytes;
    case HOST_CALL_BUFFER: return (uintptr_t)host_call_buffer().start;
    case GRID_STATE: return shape->is_cooperative ? (uintptr_t)&grid_state : 0;
    default: return 0;
    }
}

void processor_pack(const loaded_kernel *kernel, const launch_shape *shape, void **parameters,
                    void *arguments) {
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const argument *each = &kernel->arguments[i];
        const uint64_t hidden = hidden_value(each, shape);
        if (each->kind != ALWAYS_ZERO)
            memcpy((char *)arguments + each->offset,
                   each->kind == EXPLICIT ? *parameters++ : &hidden, each->bytes);
    }
}

dispatch_packet describe_launch(const loaded_kernel *kernel, const launch_shape *shape) {
    dispatch_packet packet = {.dimensions = 3,
                              .private_bytes = (uint32_t)private_bytes_of(kernel),
                              .local_bytes =
                                  kernel->descriptor->local_bytes + shape->dynamic_local_bytes};
    for (int axis = 0; axis < 3; axis++) {
        packet.group_size[axis] = (uint16_t)shape->group_size[axis];
        packet.global_size[axis] = shape->groups[axis] * shape->group_size[axis];
    }
    return packet;
}

/* What is not set here stays zero: the simulator has no queue, and finds the stack by itself. */
static void set_scalars(wave *w, const uint32_t group_id[3]) {
    const loaded_kernel *kernel = w->launch->kernel;
    const uint32_t resources = kernel->descriptor->resources2;
    const void *const addresses[] = {[PACKET_ADDRESS] = w->launch->packet.start,
                                     [ARGUMENTS_ADDRESS] = w->launch->arguments.start};
    memset(w->scalars, 0, sizeof w->scalars);
    unsigned next = has_property(kernel, STACK_DESCRIPTOR) ? 4 : 0;
    for (unsigned bit = PACKET_ADDRESS; bit <= ARGUMENTS_ADDRESS; bit++) {
        if (has_property(kernel, bit)) {
            memcpy(&w->scalars[next], &addresses[bit], sizeof addresses[bit]);
            next += 2;
        }
    }
    next = resources >> USER_REGISTER_COUNT & 31;
    for (unsigned axis = 0; axis < 3; axis++)
        if (resources >> (WANTS_GROUP_ID + axis) & 1)
            w->scalars[next++] = group_id[axis];
}

static void set_item_ids(wave *w, unsigned first_item) {
    const loaded_kernel *kernel = w->launch->kernel;
    const uint32_t *size = w->launch->shape->group_size;
    const unsigned last_axis = kernel->descriptor->resources2 >> LAST_ITEM_AXIS & 3;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        const unsigned item = first_item + lane;
        const uint32_t ids[] = {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
        if (ids[2] >= size[2])
            break;
        w->scalars[EXEC + lane / 32] |= 1U << lane % 32;
        w->vectors[0][lane] = ids[0];
        for (unsigned axis = 1; axis <= last_axis && axis < 3; axis++) {
            if (kernel->module->packs_ids)
                w->vectors[0][lane] |= ids[axis] << 10 * axis;
            else
                w->vectors[axis][lane] = ids[axis];
        }
    }
}

void start_wave(wave *w, const uint32_t group_id[3], unsigned first_item) {
    const kernel_descriptor *descriptor = w->launch->kernel->descriptor;
    w->state = RUNNING;
    w->pc = (uintptr_t)descriptor + (uint64_t)descriptor->entry;
    w->flushes_denormals = !(descriptor->resources1 >> FLOAT_DENORMALS & 3);
    set_scalars(w, group_id);
    set_item_ids(w, first_item);
}
