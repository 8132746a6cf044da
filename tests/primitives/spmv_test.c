/* The product of a sparse matrix and a vector. */
#include "trial.h"

enum { COLUMNS = 37 };

/* Gives the columns, of which a few are outside the matrix. The caller adds the values. */
static const uint64_t *random_matrix(trial *t, clcuda_type index_type, clcuda_csr *matrix,
                                     const uint64_t **offsets) {
    uint64_t *columns = host_array(t, t->count, sizeof *columns);
    for (size_t i = 0; i < t->count; i++)
        columns[i] = next_random(t) % (COLUMNS + 2) - 1;
    *matrix = (clcuda_csr){.columns = upload(t, columns, t->count, bytes_of(index_type)),
                           .count = t->count,
                           .column_count = COLUMNS,
                           .column_type = index_type};
    *offsets = random_segments(t, index_type, &matrix->rows);
    return columns;
}

/* Halves add up as floats. */
static void check_product(trial *t) {
    const clcuda_type type = t->type;
    const clcuda_type sum_type = type == CLCUDA_HALF ? CLCUDA_FLOAT : type;
    const size_t bytes = bytes_of(type);
    clcuda_csr matrix;
    const uint64_t *offsets = NULL;
    const uint64_t *columns =
        random_matrix(t, bytes == 8 ? CLCUDA_INT64 : CLCUDA_INT32, &matrix, &offsets);
    const uint64_t *values = terms(t, type, CLCUDA_SUM);
    matrix.values = upload(t, values, t->count, bytes);
    uint64_t vector[COLUMNS];
    for (size_t c = 0; c < COLUMNS; c++)
        vector[c] = bits_of(type, (int)(next_random(t) % 5) - 2);
    clcuda_buffer *out = output(t, matrix.rows.count, bytes);
    clcuda_spmv(queue, &matrix, upload(t, vector, COLUMNS, bytes), out, type, NULL);
    uint64_t *wanted = host_array(t, matrix.rows.count, sizeof *wanted);
    for (size_t row = 0; row < matrix.rows.count; row++) {
        uint64_t sum = 0;
        for (size_t i = offsets[row]; i < offsets[row + 1]; i++) {
            if (columns[i] >= COLUMNS)
                continue;
            const uint64_t product = combined(type, CLCUDA_PRODUCT, values[i], vector[columns[i]]);
            sum = combined(sum_type, CLCUDA_SUM, sum, bits_of(sum_type, value_of(type, product)));
        }
        wanted[row] = bits_of(type, value_of(sum_type, sum));
    }
    expect_numbers(t, out, wanted, matrix.rows.count, bytes);
}

static void check_affine_product(trial *t) {
    const affine first = {3, 5, 100};
    clcuda_fold fold = affine_fold;
    fold.initial = &first;
    fold.map = "join(x, y)";
    clcuda_csr matrix;
    const uint64_t *offsets = NULL;
    const uint64_t *columns = random_matrix(t, CLCUDA_UINT32, &matrix, &offsets);
    const affine *values = affines(t);
    matrix.values = upload_bytes(t, values, t->count, sizeof first);
    affine vector[COLUMNS];
    for (uint32_t c = 0; c < COLUMNS; c++)
        vector[c] = (affine){2 * c + 1, c, 1};
    clcuda_buffer *out = output(t, matrix.rows.count, sizeof first);
    clcuda_spmv_with(queue, &matrix, upload_bytes(t, vector, COLUMNS, sizeof first), out, &fold,
                     NULL);
    affine *wanted = host_array(t, matrix.rows.count, sizeof first);
    for (size_t row = 0; row < matrix.rows.count; row++) {
        wanted[row] = first;
        for (size_t i = offsets[row]; i < offsets[row + 1]; i++)
            if (columns[i] < COLUMNS)
                wanted[row] =
                    composed_affine(wanted[row], composed_affine(values[i], vector[columns[i]]));
    }
    expect_elements(t, out, wanted, matrix.rows.count, sizeof first);
}

START_TEST(rows_of_any_lengths_equal_the_host) {
    run_trials(check_product, CLCUDA_UINT32, 0, THOROUGHLY);
    run_trials(check_product, CLCUDA_DOUBLE, 0, SHIFTED);
    run_trials(check_product, CLCUDA_HALF, 0, BRIEFLY);
    run_trials(check_affine_product, CLCUDA_UINT32, 0, AT_EDGES);
}
END_TEST

/* The guards around each buffer, and Oclgrind, see to the rest. */
static void check_wild_rows(trial *t) {
    uint64_t offsets[500];
    for (size_t row = 0; row < COUNT(offsets); row++)
        offsets[row] = row % 7 ? next_random(t) % (2 * t->count + 1) : next_random(t);
    clcuda_buffer *data = upload(t, numbers(t, t->type), t->count, 4);
    const clcuda_csr matrix = {data,
                               data,
                               t->count,
                               {upload(t, offsets, COUNT(offsets), 4), .count = COUNT(offsets) - 1},
                               .column_count = t->count};
    clcuda_buffer *out = output(t, matrix.rows.count, 4);
    clcuda_spmv(queue, &matrix, data, out, t->type, NULL);
    download(t, out);
}

START_TEST(rows_that_make_no_sense_stay_within_the_buffers) {
    run_trials(check_wild_rows, CLCUDA_UINT32, 0, BRIEFLY);
}
END_TEST

void add_spmv_tests(TCase *tests) {
    tcase_add_test(tests, rows_of_any_lengths_equal_the_host);
    tcase_add_test(tests, rows_that_make_no_sense_stay_within_the_buffers);
}
