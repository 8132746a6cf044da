/* A kernel's result in a few numbers.
 *
 * Integers have a hash, and must be the same. Floating numbers have their Euclidean norm, and sums
 * with random weights between 1 and 2 in size and of either sign. Each sum may differ by the
 * tolerance times the norm. So rounding errors of a tenth of the tolerance pass, and one element
 * that is off by more than twice the tolerance times the norm does not. */
#ifndef DIGEST_H
#define DIGEST_H

#include "launch.h"

#include <stdio.h>

enum { DIGEST_SUMS = 3 };

typedef struct digest {
    uint64_t hash;
    double norm, sums[DIGEST_SUMS];
} digest;

/* Reads a result for digest_of, to be freed. Of a long one in a fixed order only the middle counts.
 */
void *read_result(const operand *of, clcuda_buffer *buffer, clcuda_queue *queue);
digest digest_of(const operand *of, const void *elements);
digest read_digest(const operand *of, clcuda_buffer *buffer, clcuda_queue *queue);

/* The least tolerance that would do. It is infinite for other integers, and for what is not a
 * number. */
double digest_distance(const digest *got, const digest *wanted);

/* A line of results.txt: the kernel, the index of the operand, and the digest. */
void print_digest(FILE *to, const kernel_case *launch, size_t index, const digest *of);
bool find_digest(const char *lines, const kernel_case *launch, size_t index, digest *found);

#endif
