// The expected numbers are those of cuRAND 10.4's own header, compiled for the host.
#include "library.cuh"

#include <cuda/std/limits>
#include <curand_kernel.h>

// Each distribution in turn, so that each also has to use up the right number of integers.
template <class State> __device__ void draw(State *state, unsigned *integers, float *reals) {
    *integers++ = curand(state);
    *reals++ = curand_uniform(state);
    *reals++ = curand_normal(state);
    *reals++ = curand_normal2(state).y;
    *reals++ = curand_log_normal(state, 1, 0.5f);
    *reals++ = curand_normal(state);
    skipahead(1000003, state);
    *integers++ = curand(state);
    skipahead_sequence(5, state);
    *integers++ = curand(state);
}

__device__ const unsigned long long starts[3][3] = {
    {1234, 0, 0}, {0xfedcba9876543210, 77, 6}, {7, ~0ULL, ~0ULL}};

struct Drawn {
    unsigned integers[3];
    float reals[5];
#ifdef HAS_DOUBLE
    double doubles[3];
#define DOUBLES(...)                                                                               \
    { __VA_ARGS__ }
#else
#define DOUBLES(...)
#endif
};

__device__ const Drawn xorwow[] = {
    {{624778773U, 3173734276U, 2842687891U},
     {0.43489873f, 0.14628233f, -0.4825398f, 1.137282f, 1.1511627f},
     DOUBLES(0.104123641649889, -1.3852719059817, 0.762409678331533)},
    {{3337558246U, 1996334742U, 3800858217U},
     {0.46753487f, 1.3488212f, 0.092886858f, 2.7130544f, -0.6270659f},
     DOUBLES(0.065233378471123, -0.72252502702557, 2.42437921502096)},
    {{2016331568U, 698557831U, 1708411961U},
     {0.029970391f, -0.7792961f, -0.22640856f, 2.2316561f, -0.42975497f},
     DOUBLES(0.969380651163865, -1.78533630447323, 1.70857273811745)},
};
__device__ const Drawn philox[] = {
    {{546353992U, 4219343528U, 2414086255U},
     {0.85346895f, -1.5605404f, 0.74336708f, 2.8628309f, -0.16229445f},
     DOUBLES(0.593058795435354, -0.232478527638145, 3.00871311644693)},
    {{2385512678U, 1955458399U, 70790556U},
     {0.15693857f, -0.92880279f, -1.4420587f, 4.0941825f, 1.3659679f},
     DOUBLES(0.188526243902743, -1.21660816725204, 2.09895658152972)},
    {{4087395438U, 1807483188U, 463229233U},
     {0.67011738f, -0.19526951f, -0.03104681f, 5.3518853f, 0.78518105f},
     DOUBLES(0.45020964788273, -1.84356172197375, 1.77496465699717)},
};

template <class State> __device__ void compare(int *out, const Drawn *wanted) {
    for (int row = 0; row < opaque(3); row++) {
        State state;
        Drawn got;
        curand_init(starts[row][0], starts[row][1], starts[row][2], &state);
        draw(&state, got.integers, got.reals);
        for (int i = 0; i < 3; i++)
            EXPECT(got.integers[i] == wanted[row].integers[i]);
        for (int i = 0; i < 5; i++)
            EXPECT(fabsf(got.reals[i] - wanted[row].reals[i]) < 1e-4f);
#ifdef HAS_DOUBLE
        EXPECT(near(curand_uniform_double(&state), wanted[row].doubles[0], 1e-13f));
        EXPECT(near(curand_normal_double(&state), wanted[row].doubles[1], 1e-12f));
        EXPECT(near(curand_log_normal_double(&state, 1, 0.5), wanted[row].doubles[2], 1e-12f));
#endif
    }
}

template <class T> using limits = cuda::std::numeric_limits<T>;

extern "C" __global__ void alone(int *out, const int *) {
    EXPECT(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10_t) == 64);
    compare<curandState>(out, xorwow);
    compare<curandStatePhilox4_32_10_t>(out, philox);
    curandStatePhilox4_32_10_t state;
    curand_init(opaque(9), 3, 1, &state);
    const uint4 four = curand4(&state);
    EXPECT(four.x == 1708228963U && four.w == 435206261U);
    EXPECT(near(curand_uniform4(&state).z, 0.90466851f, 1e-6f));
    EXPECT(fabsf(curand_normal4(&state).w - (1.2730348f)) < 1e-4f);
#ifdef HAS_DOUBLE
    EXPECT(near(curand_uniform2_double(&state).y, 0.948972639704025, 1e-13f));
    EXPECT(limits<double>::max() == DBL_MAX && limits<double>::min() == DBL_MIN &&
           limits<double>::epsilon() == DBL_EPSILON);
#endif

    static_assert(limits<int>::min() == INT_MIN && limits<const unsigned>::max() == UINT_MAX, "");
    EXPECT(limits<long long>::lowest() == LLONG_MIN && limits<size_t>::max() == opaque(~0ULL));
    EXPECT(limits<signed char>::digits == 7 && limits<bool>::max() && !limits<bool>::is_signed);
    EXPECT(limits<float>::lowest() == -FLT_MAX && limits<float>::min() == FLT_MIN &&
           limits<float>::epsilon() == FLT_EPSILON);
    EXPECT(isinf(limits<float>::infinity()) && isnan(limits<float>::quiet_NaN()) &&
           !limits<Drawn>::is_specialized);
}
