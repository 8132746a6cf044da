/* Heat spreads over a plate. Each rank has a band of rows on a device of its own, and swaps the
 * edge rows with its neighbours. usage: mpiexec -n 2 heat_mpi */
#include <clcuda.h>
#include <mpi.h>
#include <stdio.h>

enum { SIDE = 256, STEPS = 200, ROW_BYTES = SIDE * sizeof(float) };

/* A band has a spare row above and below. Outside the plate it is 0 degrees. */
static const char source[] =
    "kernel void spread(global const float *u, global float *next, int side) {\n"
    "    int x = get_global_id(0), i = (get_global_id(1) + 1) * side + x;\n"
    "    next[i] = 0.25f * (u[i - side] + u[i + side] +\n"
    "                       (x ? u[i - 1] : 0) + (x + 1 < side ? u[i + 1] : 0));\n"
    "}\n";

/* Sends one row to rank `to`, and fills another from rank `from`. */
static void shift(clcuda_buffer *u, clcuda_queue *queue, MPI_Comm ranks, size_t sent, int to,
                  size_t filled, int from) {
    float row[SIDE] = {0};
    if (to != MPI_PROC_NULL)
        clcuda_buffer_read(u, queue, sent * ROW_BYTES, ROW_BYTES, row);
    MPI_Sendrecv_replace(row, SIDE, MPI_FLOAT, to, 0, from, 0, ranks, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL)
        clcuda_buffer_write(u, queue, filled * ROW_BYTES, ROW_BYTES, row);
}

/* Every rank ends with the whole plate. */
static void simulate(clcuda_kernel *spread, clcuda_queue *queue, MPI_Comm ranks, float *plate) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &size);
    const int above = rank ? rank - 1 : MPI_PROC_NULL;
    const int below = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
    const size_t first = (size_t)(SIDE * rank / size);
    const size_t rows = (size_t)(SIDE * (rank + 1) / size) - first;
    for (int i = 0; i < SIDE * SIDE; i++)
        plate[i] = (float)(i % SIDE * (i / SIDE) % 101);

    clcuda_buffer *u[2];
    for (int i = 0; i < 2; i++) {
        u[i] = clcuda_buffer_create(clcuda_queue_context(queue), (rows + 2) * ROW_BYTES, 0);
        clcuda_buffer_fill(u[i], queue, 0, (rows + 2) * ROW_BYTES, &(float){0}, sizeof(float));
    }
    clcuda_buffer_write(u[0], queue, ROW_BYTES, rows * ROW_BYTES, plate + first * SIDE);
    for (int step = 0; step < STEPS; step++) {
        clcuda_buffer *now = u[step % 2];
        shift(now, queue, ranks, 1, above, rows + 1, below);
        shift(now, queue, ranks, rows, below, 0, above);
        CLCUDA_LAUNCH(spread, queue, clcuda_range_2d(SIDE, rows, 0, 0), now, u[1 - step % 2], SIDE);
    }
    memset(plate, 0, (size_t)SIDE * ROW_BYTES);
    clcuda_buffer_read(u[STEPS % 2], queue, ROW_BYTES, rows * ROW_BYTES, plate + first * SIDE);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI's own constant */
    MPI_Allreduce(MPI_IN_PLACE, plate, SIDE * SIDE, MPI_FLOAT, MPI_SUM, ranks);
    clcuda_buffer_release(u[0]);
    clcuda_buffer_release(u[1]);
}

static void stop_all_ranks(const clcuda_error *error, void *user) {
    clcuda_print_error(error, user);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv) {
    static float together[SIDE * SIDE], alone[SIDE * SIDE];
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    clcuda_set_error_handler(stop_all_ranks, NULL);
    CLCUDA_AUTO(device) device = clcuda_device_open("rank");
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) spread = clcuda_kernel_create(program, "spread");

    simulate(spread, queue, MPI_COMM_WORLD, together);
    simulate(spread, queue, MPI_COMM_SELF, alone);
    int wrong = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        wrong += together[i] != alone[i] || !(alone[i] > 0);
    printf("Rank %d on %s: %d of %d points differ from one rank's result\n", rank,
           clcuda_device_get_info(device)->selector, wrong, SIDE * SIDE);
    MPI_Finalize();
    return wrong != 0;
}
