// <curand_kernel.h>: the generators XORWOW and Philox4x32-10. Their states have cuRAND's layout,
// and a seed gives the same integers.
#pragma once

#ifdef __CLCUDA_FP64__
typedef double __clcuda_spare_double;
#else
typedef unsigned long long __clcuda_spare_double;
#endif
// Normal numbers come in pairs, and the second waits here.
#define __CLCUDA_SPARE_NORMALS                                                                     \
    int boxmuller_flag, boxmuller_flag_double;                                                     \
    float boxmuller_extra;                                                                         \
    __clcuda_spare_double boxmuller_extra_double

// ---- XORWOW (Marsaglia, "Xorshift RNGs", 2003): a shift register of 160 bits, plus a counter ----

struct curandStateXORWOW {
    unsigned d, v[5];
    __CLCUDA_SPARE_NORMALS;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

inline void __clcuda_shift(unsigned *v) {
    const unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

inline unsigned curand(curandState *state) {
    __clcuda_shift(state->v);
    return state->v[4] + (state->d += 362437);
}

// The register is linear over GF(2). So n steps are x^n, modulo its characteristic polynomial,
// where x stands for one step.
struct __clcuda_polynomial {
    unsigned words[5];
};

inline void __clcuda_times_x(unsigned *words) {
    const unsigned rest[] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}; // x^160
    const unsigned carry = 0 - (words[4] >> 31);
    for (int i = 4; i >= 0; i--)
        words[i] = (words[i] << 1 | (i ? words[i - 1] >> 31 : 0)) ^ (rest[i] & carry);
}

// Multiplies the five words by `factor`, where `step` multiplies them by x.
template <void step(unsigned *)>
void __clcuda_multiply(unsigned *words, __clcuda_polynomial factor) {
    unsigned sum[5] = {};
#pragma unroll 1
    for (int bit = 0; bit < 160; bit++, step(words))
        for (int i = 0; i < 5; i++)
            sum[i] ^= words[i] & (0 - (factor.words[bit / 32] >> bit % 32 & 1));
    for (int i = 0; i < 5; i++)
        words[i] = sum[i];
}

inline void __clcuda_jump(curandState *state, __clcuda_polynomial stride,
                          unsigned long long count) {
    for (; count; count >>= 1) {
        if (count & 1)
            __clcuda_multiply<__clcuda_shift>(state->v, stride);
        __clcuda_multiply<__clcuda_times_x>(stride.words, stride);
    }
}

inline void skipahead(unsigned long long count, curandState *state) {
    __clcuda_jump(state, {{2}}, count);
    state->d += 362437 * (unsigned)count;
}

// Each is 2^67 steps, which leave the counter as it is.
inline void skipahead_sequence(unsigned long long count, curandState *state) {
    __clcuda_jump(state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
}

inline void curand_init(unsigned long long seed, unsigned long long sequence,
                        unsigned long long offset, curandState *state) {
    const unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573U;
    const unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(sequence, state);
    skipahead(offset, state);
}

// ---- Philox (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011) ----

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; // how many of the output's words are used
    __CLCUDA_SPARE_NORMALS;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

inline uint4 curand_Philox4x32_10(uint4 block, uint2 key) {
    for (int round = 0; round < 10; round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        const unsigned long long first = 0xd2511f53ULL * block.x, second = 0xcd9e8d57ULL * block.z;
        block = make_uint4(second >> 32 ^ block.y ^ key.x, second, first >> 32 ^ block.w ^ key.y,
                           first);
    }
    return block;
}

// Adds to the two halves of the counter.
inline void __clcuda_advance(curandStatePhilox4_32_10 *state, unsigned long long blocks,
                             unsigned long long sequences) {
    const uint4 old = state->ctr;
    const unsigned long long low = ((unsigned long long)old.y << 32 | old.x) + blocks;
    const unsigned long long high =
        ((unsigned long long)old.w << 32 | old.z) + sequences + (low < blocks);
    state->ctr = make_uint4(low, low >> 32, high, high >> 32);
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}

inline void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
    const unsigned used = state->STATE + count % 4;
    state->STATE = used % 4;
    __clcuda_advance(state, count / 4 + used / 4, 0);
}

inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state) {
    __clcuda_advance(state, 0, count);
}

inline void curand_init(unsigned long long seed, unsigned long long sequence,
                        unsigned long long offset, curandStatePhilox4_32_10 *state) {
    *state = {{}, {}, make_uint2(seed, seed >> 32), (unsigned)(offset % 4)};
    __clcuda_advance(state, offset / 4, sequence);
}

inline unsigned curand(curandStatePhilox4_32_10 *state) {
    const uint4 words = state->output;
    const unsigned used = state->STATE;
    state->STATE = (used + 1) % 4;
    if (used == 3)
        __clcuda_advance(state, 1, 0);
    return used == 0 ? words.x : used == 1 ? words.y : used == 2 ? words.z : words.w;
}

inline uint4 curand4(curandStatePhilox4_32_10 *state) {
    const unsigned first = curand(state), second = curand(state), third = curand(state);
    return make_uint4(first, second, third, curand(state));
}

// ---- Distributions. A uniform number is above 0, and may be 1. ----

template <class State> float curand_uniform(State *state) {
    return curand(state) * 0x1p-32f + 0x1p-33f;
}

inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    const float first = curand_uniform(state), second = curand_uniform(state),
                third = curand_uniform(state);
    return make_float4(first, second, third, curand_uniform(state));
}

template <class State> float2 curand_normal2(State *state) {
    const float radius = sqrtf(-2 * logf(curand_uniform(state)));
    const float angle = 6.2831855f * curand_uniform(state);
    return make_float2(radius * sinf(angle), radius * cosf(angle));
}

inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
    const float2 first = curand_normal2(state), second = curand_normal2(state);
    return make_float4(first.x, first.y, second.x, second.y);
}

// Gives the second of a pair if one of that kind waits, and else draws a pair. So the second has
// the mean and deviation of the first, as in cuRAND.
template <class Real, class Draw, class Shape>
Real __clcuda_one_of_pair(int &waiting_kind, Real &waiting, int kind, Draw draw, Shape shape) {
    if (waiting_kind == kind) {
        waiting_kind = 0;
        return waiting;
    }
    const auto pair = draw();
    waiting_kind = kind;
    waiting = shape(pair.y);
    return shape(pair.x);
}

template <class State> float curand_normal(State *state) {
    return __clcuda_one_of_pair(
        state->boxmuller_flag, state->boxmuller_extra, 1, [=] { return curand_normal2(state); },
        [](float x) { return x; });
}

template <class State> float curand_log_normal(State *state, float mean, float deviation) {
    return __clcuda_one_of_pair(
        state->boxmuller_flag, state->boxmuller_extra, 2, [=] { return curand_normal2(state); },
        [=](float x) { return expf(mean + deviation * x); });
}

#ifdef __CLCUDA_FP64__
template <class State> double __clcuda_uniform_of_53_bits(State *state) {
    const unsigned low = curand(state);
    return (low ^ (unsigned long long)curand(state) << 21) * 0x1p-53 + 0x1p-54;
}

inline double curand_uniform_double(curandState *state) {
    return __clcuda_uniform_of_53_bits(state);
}

inline double curand_uniform_double(curandStatePhilox4_32_10 *state) {
    return curand(state) * 0x1p-32 + 0x1p-32;
}

inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
    const double first = __clcuda_uniform_of_53_bits(state);
    return make_double2(first, __clcuda_uniform_of_53_bits(state));
}

template <class State> double2 curand_normal2_double(State *state) {
    const double radius = sqrt(-2 * log(__clcuda_uniform_of_53_bits(state)));
    const double half_turns = 2 * __clcuda_uniform_of_53_bits(state);
    return make_double2(radius * sinpi(half_turns), radius * cospi(half_turns));
}

template <class State> double curand_normal_double(State *state) {
    return __clcuda_one_of_pair(
        state->boxmuller_flag_double, state->boxmuller_extra_double, 1,
        [=] { return curand_normal2_double(state); }, [](double x) { return x; });
}

template <class State>
double curand_log_normal_double(State *state, double mean, double deviation) {
    return __clcuda_one_of_pair(
        state->boxmuller_flag_double, state->boxmuller_extra_double, 2,
        [=] { return curand_normal2_double(state); },
        [=](double x) { return exp(mean + deviation * x); });
}
#endif
