/* Runs a kernel of kernels/tiles as one group, and compares the rows that it writes with the
 * host's. A row has an element for each item of the group, in the order of the work-items. */
#ifndef TILE_TRIAL_H
#define TILE_TRIAL_H

#include "support.h"

enum { MOST_TILE_ITEMS = 2048, WORK_GROUP_TILE = 0, UNTOUCHED_BYTE = 0xee };

typedef struct tile_shape {
    const char *type;
    size_t bytes; /* of the type, up to 8 */
    int group;
    int width; /* of a sub-group tile, or WORK_GROUP_TILE */
    int items;
    int rows; /* of the group, if it has several */
} tile_shape;

typedef struct tile_trial {
    tile_shape shape;
    bool is_cuda_c;
    clcuda_program *program;
    int width, size, total; /* a tile's work-items and items, and the items of all tiles */
    uint64_t random;
    /* The kernel's arguments. An element is its bytes as a number, and a few follow the tiles. */
    uint64_t in[MOST_TILE_ITEMS + 4];
    int numbers[MOST_TILE_ITEMS];
    int first_valid, setting;
    int offset; /* the elements of the output before its first row */
} tile_trial;

/* One item, as the host's reference sees it. */
typedef struct tile_place {
    const tile_trial *trial;
    const uint64_t *tile; /* its input, from the offset on */
    int start;            /* of the tile in the row */
    int place;            /* in the tile, if that is blocked */
    int valid;            /* the tile's count, from 0 to its size */
} tile_place;

/* Gives false where the result is not specified. Bits beyond the type's are ignored. */
typedef bool tile_reference(int row, const tile_place *at, uint64_t *wanted);

/* Builds the source for the shape, with up to four more options, and makes the input random. Gives
 * NULL if the device lacks such a shape. */
tile_trial *start_tile_trial(const char *source, const tile_shape *shape, int round,
                             const char *const *options);
void end_tile_trial(tile_trial *trial);
/* The counts worth trying, which end with INT_MAX. */
int nth_valid_count(const tile_trial *trial, int n);
void expect_tile_rows(const tile_trial *trial, const char *kernel, int rows,
                      tile_reference *reference);
/* The place that an item has if the tile is striped. */
int striped_place(const tile_place *at);

/* The test's round 2 * n tries its n-th shape in OpenCL C, and the next round in CUDA C. A sample
 * has only one round, and only in the run whose $CLCUDA_TEST_THIRD is `third`. */
void add_tile_rounds(TCase *tests, const TTest *test, size_t shapes, int sampled_round, int third);

void add_tile_move_tests(TCase *tests);
void add_tile_fold_tests(TCase *tests);
void add_tile_run_tests(TCase *tests);
void add_tile_sort_tests(TCase *tests);

#endif
