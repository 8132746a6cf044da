#include "digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_COMPARED = 1 << 20, WEIGHT_BITS = 16 };

static bool is_floating(const operand *of) {
    return of->type == ELEMENT_FLOAT || of->type == ELEMENT_DOUBLE;
}

static size_t compared_count(const operand *of) {
    return of->role == OPERAND_RESULT && of->count > MOST_COMPARED ? MOST_COMPARED
                                                                   : (size_t)of->count;
}

void *read_result(const operand *of, clcuda_buffer *buffer, clcuda_queue *queue) {
    void *elements = calloc(compared_count(of), element_bytes(of->type));
    if (!elements)
        abort();
    const size_t first = ((size_t)of->count - compared_count(of)) / 2;
    clcuda_buffer_read(buffer, queue, first * element_bytes(of->type),
                       compared_count(of) * element_bytes(of->type), elements);
    return elements;
}

static uint64_t hash_of(const operand *of, const void *elements) {
    uint64_t hash = 0;
    for (uint64_t i = 0; i < compared_count(of); i++) {
        const uint32_t value = of->type == ELEMENT_BYTE ? ((const uint8_t *)elements)[i]
                                                        : ((const uint32_t *)elements)[i];
        hash += mixed_bits((of->role == OPERAND_RESULT ? i << 32 : 0) | value);
    }
    return hash;
}

digest digest_of(const operand *of, const void *elements) {
    if (!is_floating(of))
        return (digest){.hash = hash_of(of, elements)};
    digest made = {0};
    for (size_t i = 0; i < compared_count(of); i++) {
        const double value = of->type == ELEMENT_FLOAT ? ((const float *)elements)[i]
                                                       : ((const double *)elements)[i];
        made.norm += value * value;
        uint64_t bits = mixed_bits(i);
        for (int sum = 0; sum < DIGEST_SUMS; sum++, bits >>= WEIGHT_BITS) {
            const double offset = (int16_t)bits * 0x1p-15;
            made.sums[sum] += value * (offset + copysign(1, offset));
        }
    }
    made.norm = sqrt(made.norm);
    return made;
}

digest read_digest(const operand *of, clcuda_buffer *buffer, clcuda_queue *queue) {
    void *elements = read_result(of, buffer, queue);
    const digest made = digest_of(of, elements);
    free(elements);
    return made;
}

double digest_distance(const digest *got, const digest *wanted) {
    if (got->hash != wanted->hash || !isfinite(got->norm) || !isfinite(wanted->norm))
        return INFINITY;
    double most = fabs(got->norm - wanted->norm);
    for (int sum = 0; sum < DIGEST_SUMS; sum++)
        most = fmax(most, fabs(got->sums[sum] - wanted->sums[sum]));
    return most == 0 ? 0 : most / wanted->norm;
}

void print_digest(FILE *to, const kernel_case *launch, size_t index, const digest *of) {
    const operand *result = &launch->operands[index];
    const int digits = result->type == ELEMENT_DOUBLE ? 17 : 10;
    fprintf(to, "%s %zu", launch->kernel, index);
    if (!is_floating(result)) {
        fprintf(to, " %016" PRIx64 "\n", of->hash);
        return;
    }
    fprintf(to, " %.*g", digits, of->norm);
    for (int sum = 0; sum < DIGEST_SUMS; sum++)
        fprintf(to, " %.*g", digits, of->sums[sum]);
    fputc('\n', to);
}

bool find_digest(const char *lines, const kernel_case *launch, size_t index, digest *found) {
    char key[128];
    const int key_length = snprintf(key, sizeof key, "\n%s %zu ", launch->kernel, index);
    char *at = strstr(lines, key);
    if (!at)
        return false;
    *found = (digest){0};
    if (is_floating(&launch->operands[index])) {
        found->norm = strtod(at + key_length, &at);
        for (int sum = 0; sum < DIGEST_SUMS; sum++)
            found->sums[sum] = strtod(at, &at);
    } else {
        found->hash = strtoull(at + key_length, &at, 16);
    }
    return *at == '\n';
}
