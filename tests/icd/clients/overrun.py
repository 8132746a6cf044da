"""A PyOpenCL script with a bug: the fourth line of its kernel writes one element past a buffer."""

import numpy as np
import pyopencl as cl

SOURCE = """kernel void shift(global const float *from, global float *to) {
    const size_t i = get_global_id(0);
    const float value = from[i];
    to[i + 1] = value;
}"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
values = np.arange(64, dtype=np.float32)
source, target = (cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes) for _ in range(2))
cl.enqueue_copy(queue, source, values)
cl.Program(context, SOURCE).build().shift(queue, values.shape, None, source, target)
cl.enqueue_copy(queue, values, target)
