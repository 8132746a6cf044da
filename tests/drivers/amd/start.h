/* What a kernel finds when it starts: its arguments, and the first values of its registers. */
#ifndef START_H
#define START_H

#include "wave.h"

/* The runtime's description of a launch, which a kernel may read. */
typedef struct dispatch_packet {
    uint16_t header, dimensions, group_size[3], reserved;
    uint32_t global_size[3], private_bytes, local_bytes;
    uint64_t unused[4];
} dispatch_packet;

dispatch_packet describe_launch(const loaded_kernel *kernel, const launch_shape *shape);
region start_grid_state(const launch_shape *shape); /* for the barrier across the grid */
unsigned lanes_of(const loaded_kernel *kernel);
size_t private_bytes_of(const loaded_kernel *kernel);

/* The wave has its launch, lanes, registers and memory already. */
void start_wave(wave *w, const uint32_t group_id[3], unsigned first_item);

#endif
