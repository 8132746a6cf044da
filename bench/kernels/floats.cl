// Kernels that spend their time in floating-point builtins. All take (out, in, n).

// Sums an expression of x and y, which lie in [0.5, 2) for n up to 128, and of a small k.
#define SWEEP(name, T, expression)                                                                 \
    kernel void name(global float *out, global const float *in, int n) {                           \
        const size_t id = get_global_id(0);                                                        \
        T x = in[id] + 0.5f, y = in[id + get_global_size(0)] + 1, sum = 0, spare;                  \
        const int first = 2 + (int)(y * 4096) % 4;                                                 \
        int exponent;                                                                              \
        for (int i = 0; i < n; i++, x += 0x1p-8f, y -= 0x1p-8f) {                                  \
            const int k = first + (i & 3);                                                         \
            sum += expression;                                                                     \
        }                                                                                          \
        out[id] = sum;                                                                             \
    }

SWEEP(divide_sqrt, float, x / y + sqrt(x))
SWEEP(reciprocals, float, 1 / x + rsqrt(y))
SWEEP(power, float, pow(x, y))
SWEEP(power_constant, float, pow(x, 2.4f) + pow(y, 2))
SWEEP(power_positive, float, powr(x, y))
SWEEP(power_integer, float, pown(x, k))
SWEEP(root_integer, float, rootn(x, k))
SWEEP(exponentials, float, exp(x) + exp2(y) + exp10(-x))
SWEEP(logarithms, float, log(x) + log2(y) + log1p(x))
SWEEP(sine_cosine, float, sin(x * 5) + cos(y * 5) + 2)
SWEEP(tangents, float, tan(x * 0.5f) + atan2(y, x))
SWEEP(arcs, float, asin(x * 0.5f) + acos(y * 0.5f))
SWEEP(half_turns, float, sinpi(x) + atanpi(y) + 1)
SWEEP(hyperbolic, float, tanh(x) + sinh(y))
SWEEP(cbrt_hypot, float, cbrt(x) + hypot(x, y))
SWEEP(erf_gamma, float, erf(x) + lgamma(y + 2))
SWEEP(remainders, float, fmod(x * 64, y) + remainder(y * 64, x))
SWEEP(rounding, float, floor(x * 8) + round(y * 8) + fract(x * 4, &spare))
SWEEP(exponents, float, ldexp(frexp(x, &exponent), k) + ilogb(y))
SWEEP(common, float,
      mix(x, y, smoothstep(0.75f, 1.5f, x)) + clamp(y, 0.8f, 1.2f) * step(x, y) + sign(x - 1))
SWEEP(natives, float,
      native_sin(x) + native_exp(y) + native_log(x) + native_divide(x, y) + native_sqrt(y))
SWEEP(half_precision, float, half_cos(x) + half_exp(y) + half_log(x) + half_sqrt(y))
SWEEP(double_divide_sqrt, double, x / y + sqrt(x))
SWEEP(double_functions, double, exp(x) + log(y) + sin(x))

// The same for two points that drift.
#define DRIFT(name, expression)                                                                    \
    kernel void name(global float4 *out, global const float4 *in, int n) {                         \
        const size_t id = get_global_id(0);                                                        \
        float3 a = in[id].xyz + 0.5f, b = in[id + get_global_size(0)].xyz - 2, sum = 0;            \
        for (int i = 0; i < n; i++, a += 0x1p-8f, b -= 0x1p-9f)                                    \
            sum += expression;                                                                     \
        out[id] = (float4)(sum, 0);                                                                \
    }

DRIFT(geometric, normalize(cross(a, b.yzx) + 20) * length(a) + distance(a, b) * dot(a, b))
DRIFT(fast_geometric, fast_normalize(a) * fast_length(b) + fast_distance(a, b))
DRIFT(select_vectors, select(a, b, isgreater(a *a, -b)) + (any(a > 1.5f) ? fmin(a, b) : fabs(b)))
