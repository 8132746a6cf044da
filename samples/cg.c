/* Solves Poisson's equation on a square by conjugate gradients. One iteration is recorded as a
 * graph. Its scalars stay on the device, so the host only looks in now and then. */
#include <clcuda/primitives.h>
#include <math.h>
#include <stdio.h>

enum { SIDE = 128, N = SIDE * SIDE, ITERATIONS_PER_LOOK = 10, MOST_ITERATIONS = 2000 };

static const char source[] =
    "kernel void laplace(global const float *u, global float *out, int side) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), i = y * side + x;\n"
    "    out[i] = 4 * u[i] - (x ? u[i - 1] : 0) - (x + 1 < side ? u[i + 1] : 0)\n"
    "                      - (y ? u[i - side] : 0) - (y + 1 < side ? u[i + side] : 0);\n"
    "}\n"
    "kernel void advance(global float *x, global float *r, global const float *p,\n"
    "                    global const float *q, global const float *rr, global const float *pq) {\n"
    "    int i = get_global_id(0);\n"
    "    x[i] += *rr / *pq * p[i];\n"
    "    r[i] -= *rr / *pq * q[i];\n"
    "}\n"
    "kernel void turn(global float *p, global const float *r, global const float *rr,\n"
    "                 global const float *next_rr) {\n"
    "    int i = get_global_id(0);\n"
    "    p[i] = r[i] + *next_rr / *rr * p[i];\n"
    "}\n";

/* The answer that the problem is made from. It is 0 just outside the square. */
static float exact(int x, int y) {
    const float s = (float)(x + 1) / (SIDE + 1);
    const float t = (float)(y + 1) / (SIDE + 1);
    return 16 * s * (1 - s) * t * (1 - t) * cosf(9 * s * t);
}

int main(void) {
    static float host[N];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            host[y * SIDE + x] = 4 * exact(x, y) - exact(x - 1, y) - exact(x + 1, y) -
                                 exact(x, y - 1) - exact(x, y + 1);

    CLCUDA_AUTO(device) device = clcuda_device_open(NULL);
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) laplace = clcuda_kernel_create(program, "laplace");
    CLCUDA_AUTO(kernel) advance = clcuda_kernel_create(program, "advance");
    CLCUDA_AUTO(kernel) turn = clcuda_kernel_create(program, "turn");

    CLCUDA_AUTO(buffer) r = clcuda_buffer_create_from_host(context, sizeof host, 0, host);
    CLCUDA_AUTO(buffer) p = clcuda_buffer_create_from_host(context, sizeof host, 0, host);
    CLCUDA_AUTO(buffer) q = clcuda_buffer_create(context, sizeof host, 0);
    CLCUDA_AUTO(buffer) x = clcuda_buffer_create(context, sizeof host, 0);
    CLCUDA_AUTO(buffer) rr = clcuda_buffer_create(context, sizeof(float), 0);
    CLCUDA_AUTO(buffer) next_rr = clcuda_buffer_create(context, sizeof(float), 0);
    CLCUDA_AUTO(buffer) pq = clcuda_buffer_create(context, sizeof(float), 0);
    float first = 0;
    clcuda_buffer_fill(x, queue, 0, sizeof host, &(float){0}, sizeof(float));
    clcuda_dot(queue, r, r, rr, N, CLCUDA_FLOAT, NULL);
    clcuda_buffer_read(rr, queue, 0, sizeof first, &first);

    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(laplace, queue, clcuda_range_2d(SIDE, SIDE, 0, 0), p, q, SIDE);
    clcuda_dot(queue, p, q, pq, N, CLCUDA_FLOAT, NULL);
    CLCUDA_LAUNCH(advance, queue, clcuda_range_1d(N, 0), x, r, p, q, rr, pq);
    clcuda_dot(queue, r, r, next_rr, N, CLCUDA_FLOAT, NULL);
    CLCUDA_LAUNCH(turn, queue, clcuda_range_1d(N, 0), p, r, rr, next_rr);
    clcuda_buffer_copy_async(next_rr, queue, 0, sizeof(float), rr, 0, NULL);
    CLCUDA_AUTO(graph) iteration = clcuda_queue_end_recording(queue);

    int done = 0;
    float now = first;
    while (now > 1e-10F * first && done < MOST_ITERATIONS && !clcuda_last_error()) {
        clcuda_graph_launch(iteration, queue, NULL);
        if (++done % ITERATIONS_PER_LOOK == 0)
            clcuda_buffer_read(rr, queue, 0, sizeof now, &now);
    }
    clcuda_buffer_read(x, queue, 0, sizeof host, host);
    if (clcuda_last_error())
        return 1;

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += !(fabsf(host[i] - exact(i % SIDE, i / SIDE)) < 1e-4F);
    printf("%d iterations cut the residual to %.1e; %d of %d points are off by 1e-4 or more\n",
           done, sqrtf(now / first), wrong, N);
    return wrong != 0;
}
