/* Heat spreads over a plate, of which each of two devices has one half. After each step they swap
 * their edge rows. The host only enqueues, and waits once, at the end.
 * usage: two_devices [SECOND_DEVICE], such as cuda:1 or opencl:pocl */
#include <clcuda.h>
#include <stdio.h>

#define WIDTH 256
enum { HALF = 128, STEPS = 100, ROW_BYTES = WIDTH * sizeof(int) };

/* A half has one more row above and below: the neighbour's edge, or the plate's cold rim. */
static const char source[] =
    "kernel void spread(global const int *now, global int *next) {\n"
    "    int i = (get_global_id(1) + 1) * WIDTH + get_global_id(0) + 1;\n"
    "    next[i] = (now[i - WIDTH] + now[i - 1] + now[i + 1] + now[i + WIDTH]) / 4;\n"
    "}\n";

typedef struct {
    clcuda_queue *queue;
    clcuda_kernel *spread;
    clcuda_buffer *rows[2]; /* they take turns as `now` and `next` */
} half;

static half open_half(clcuda_device *device, const int *rows) {
    CLCUDA_AUTO(context) context = clcuda_context_create(device);
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, (const char *[]){CLCUDA_DEFINE(WIDTH), NULL});
    half h = {clcuda_queue_create(context, 0), .spread = clcuda_kernel_create(program, "spread")};
    for (int i = 0; i < 2; i++)
        h.rows[i] =
            clcuda_buffer_create_from_host(context, (HALF + 2) * (size_t)ROW_BYTES, 0, rows);
    return h;
}

static void close_half(const half *h) {
    clcuda_buffer_release(h->rows[0]);
    clcuda_buffer_release(h->rows[1]);
    clcuda_kernel_release(h->spread);
    clcuda_queue_release(h->queue);
}

static void send_row(const half *from, size_t row, const half *to, size_t to_row, int turn) {
    clcuda_buffer_copy_across(from->rows[turn], from->queue, row * ROW_BYTES, ROW_BYTES,
                              to->rows[turn], to->queue, to_row * ROW_BYTES, NULL);
}

/* Another device of the same platform, or else the same one again, in a context of its own. */
static clcuda_device *open_neighbour(clcuda_device *first) {
    clcuda_platform *platform = clcuda_device_platform(first);
    for (size_t i = 0; i < clcuda_platform_device_count(platform); i++) {
        CLCUDA_AUTO(device) other = clcuda_platform_open_device(platform, i);
        if (other != first)
            return clcuda_device_retain(other);
    }
    return clcuda_device_retain(first);
}

static int plate[2][2 * HALF + 2][WIDTH], result[2 * HALF + 2][WIDTH];

static int count_differences_from_host(void) {
    for (int step = 0; step < STEPS; step++) {
        int(*now)[WIDTH] = plate[step % 2];
        for (int y = 1; y <= 2 * HALF; y++)
            for (int x = 1; x < WIDTH - 1; x++)
                plate[1 - step % 2][y][x] =
                    (now[y - 1][x] + now[y][x - 1] + now[y][x + 1] + now[y + 1][x]) / 4;
    }
    int differ = 0;
    for (int y = 1; y <= 2 * HALF; y++)
        for (int x = 0; x < WIDTH; x++)
            differ += result[y][x] != plate[STEPS % 2][y][x];
    return differ;
}

int main(int argc, char **argv) {
    CLCUDA_AUTO(device) first = clcuda_device_open(NULL);
    CLCUDA_AUTO(device) second = argc > 1 ? clcuda_device_open(argv[1]) : open_neighbour(first);
    for (int x = WIDTH / 4; x < WIDTH / 2; x++) /* a hot bar, near the cut */
        plate[0][HALF - 3][x] = 1 << 28;
    const half halves[] = {open_half(first, plate[0][0]), open_half(second, plate[0][HALF])};

    for (int step = 0; step < STEPS; step++) {
        const int next = 1 - step % 2;
        for (const half *h = halves; h < halves + 2; h++)
            CLCUDA_LAUNCH(h->spread, h->queue, clcuda_range_2d(WIDTH - 2, HALF, 0, 0),
                          h->rows[step % 2], h->rows[next]);
        send_row(&halves[0], HALF, &halves[1], 0, next);
        send_row(&halves[1], 1, &halves[0], HALF + 1, next);
    }
    for (int i = 0; i < 2; i++) {
        clcuda_buffer_read(halves[i].rows[STEPS % 2], halves[i].queue, ROW_BYTES,
                           HALF * (size_t)ROW_BYTES, result[1 + i * HALF]);
        close_half(&halves[i]);
    }
    if (clcuda_last_error())
        return 1;

    const int differ = count_differences_from_host();
    printf("%d steps on %s and %s: %d below the cut; %d cells differ from the host's\n", STEPS,
           clcuda_device_get_info(first)->selector, clcuda_device_get_info(second)->selector,
           result[HALF + 1][WIDTH / 3], differ);
    return differ != 0;
}
