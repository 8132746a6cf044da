// The intrinsics that name a rounding mode, and those that show a number's bits.

float __int_as_float(int bits) __CLCUDA_IS(__opencl_as_float(bits));
float __uint_as_float(unsigned bits) __CLCUDA_IS(__opencl_as_float(bits));
int __float_as_int(float x) __CLCUDA_IS(__opencl_as_int(x));
unsigned __float_as_uint(float x) __CLCUDA_IS(__opencl_as_uint(x));
double __longlong_as_double(long long bits) __CLCUDA_IS(__opencl_as_double(bits));
long long __double_as_longlong(double x) __CLCUDA_IS(__opencl_as_long(x));
int __double2hiint(double x) __CLCUDA_IS((int)(__opencl_as_long(x) >> 32));
int __double2loint(double x) __CLCUDA_IS((int)__opencl_as_long(x));
double __hiloint2double(int high, int low)
    __CLCUDA_IS(__opencl_as_double(__opencl_upsample(high, (unsigned)low)));

// ---- Conversions ----

// It saturates; a NaN gives zero between types of 32 bits, and else the top bit. Intel's CPU
// runtime gets some ends of its own conversions wrong.
template <class To, class From> To __clcuda_truncate(From x) {
    const To top_bit = (To)(1ULL << (8 * sizeof(To) - 1)), least = (To)-1 < 0 ? top_bit : 0;
    if (x != x)
        return sizeof(To) + sizeof(From) > 8 ? top_bit : 0;
    return x <= (From)least ? least : x >= (From)~least ? ~least : (To)x;
}
#ifdef __CLCUDA_PTX__ // where that is one instruction
#define __CLCUDA_SATURATED(To, From, to)                                                           \
    (sizeof(To) + sizeof(From) == 8 ? (To)__opencl_convert_##to##_sat(x)                           \
                                    : __clcuda_truncate<To, From>(x))
#else
#define __CLCUDA_SATURATED(To, From, to) __clcuda_truncate<To, From>(x)
#endif
#define __CLCUDA_TO_INTEGER(name, From, To, to)                                                    \
    To name##_rz(From x) __CLCUDA_OWN(__CLCUDA_SATURATED(To, From, to));                           \
    To name##_rn(From x) __CLCUDA_OWN(name##_rz(__opencl_rint(x)));                                \
    To name##_ru(From x) __CLCUDA_OWN(name##_rz(__opencl_ceil(x)));                                \
    To name##_rd(From x) __CLCUDA_OWN(name##_rz(__opencl_floor(x)))
__CLCUDA_TO_INTEGER(__float2int, float, int, int);
__CLCUDA_TO_INTEGER(__float2uint, float, unsigned, uint);
__CLCUDA_TO_INTEGER(__float2ll, float, long long, long);
__CLCUDA_TO_INTEGER(__float2ull, float, unsigned long long, ulong);
__CLCUDA_TO_INTEGER(__double2int, double, int, int);
__CLCUDA_TO_INTEGER(__double2uint, double, unsigned, uint);
__CLCUDA_TO_INTEGER(__double2ll, double, long long, long);
__CLCUDA_TO_INTEGER(__double2ull, double, unsigned long long, ulong);

#define __CLCUDA_TO_FLOATING(name, From, To)                                                       \
    To name##_rn(From x) __CLCUDA_IS((To)x);                                                       \
    To name##_rz(From x) __CLCUDA_OWN(__opencl_convert_##To##_rtz(x));                             \
    To name##_ru(From x) __CLCUDA_OWN(__opencl_convert_##To##_rtp(x));                             \
    To name##_rd(From x) __CLCUDA_OWN(__opencl_convert_##To##_rtn(x))
__CLCUDA_TO_FLOATING(__int2float, int, float);
__CLCUDA_TO_FLOATING(__uint2float, unsigned, float);
__CLCUDA_TO_FLOATING(__ll2float, long long, float);
__CLCUDA_TO_FLOATING(__ull2float, unsigned long long, float);
__CLCUDA_TO_FLOATING(__double2float, double, float);
__CLCUDA_TO_FLOATING(__ll2double, long long, double);
__CLCUDA_TO_FLOATING(__ull2double, unsigned long long, double);
double __int2double_rn(int x) __CLCUDA_IS(x);
double __uint2double_rn(unsigned x) __CLCUDA_IS(x);

// ---- Arithmetic to the nearest, which is never fused with its neighbours ----

#ifdef __CLCUDA_PTX__
#define __CLCUDA_LONE(name, T, symbol, instruction, kind)                                          \
    T name(T x, T y) {                                                                             \
        T result;                                                                                  \
        asm(instruction " %0, %1, %2;" : "=" kind(result) : kind(x), kind(y));                     \
        return result;                                                                             \
    }
#else
template <class T> T __clcuda_settled(T x) {
    volatile T kept = x;
    return kept;
}
#define __CLCUDA_LONE(name, T, symbol, instruction, kind)                                          \
    T name(T x, T y) __CLCUDA_OWN(__clcuda_settled(__clcuda_settled(x) symbol __clcuda_settled(y)))
#endif
__CLCUDA_LONE(__fadd_rn, float, +, "add.rn.f32", "f");
__CLCUDA_LONE(__fsub_rn, float, -, "sub.rn.f32", "f");
__CLCUDA_LONE(__fmul_rn, float, *, "mul.rn.f32", "f");
__CLCUDA_LONE(__dadd_rn, double, +, "add.rn.f64", "d");
__CLCUDA_LONE(__dsub_rn, double, -, "sub.rn.f64", "d");
__CLCUDA_LONE(__dmul_rn, double, *, "mul.rn.f64", "d");
float __fmaf_rn(float a, float b, float c) __CLCUDA_IS(fmaf(a, b, c));
float __fmaf_ieee_rn(float a, float b, float c) __CLCUDA_IS(fmaf(a, b, c));
double __fma_rn(double a, double b, double c) __CLCUDA_IS(fma(a, b, c));

// A double has so many digits that a float's quotient and root may be rounded twice.
#if defined(__CLCUDA_EXACT_DIVIDE__) || !defined(__CLCUDA_FP64__)
#define __CLCUDA_EXACT(x) x
#else
#define __CLCUDA_EXACT(x) (double)x
#endif
float __fdiv_rn(float x, float y) __CLCUDA_OWN((float)(__CLCUDA_EXACT(x) / y));
float __fsqrt_rn(float x) __CLCUDA_OWN((float)sqrt(__CLCUDA_EXACT(x)));
float __frcp_rn(float x) __CLCUDA_OWN(__fdiv_rn(1, x));
#ifdef __CLCUDA_FP64__
float __frsqrt_rn(float x) __CLCUDA_OWN((float)(1 / sqrt((double)x)));
#endif
double __ddiv_rn(double x, double y) __CLCUDA_IS(x / y);
double __dsqrt_rn(double x) __CLCUDA_IS(sqrt(x));
double __drcp_rn(double x) __CLCUDA_IS(1 / x);

// ---- Arithmetic in a direction: 1 is up, -1 down, and 0 toward zero ----

// `shortfall` has the sign of the exact result less the nearest, or is NaN if that is exact.
template <class T> T __clcuda_directed(T nearest, T shortfall, int direction) {
    const T goal = direction > 0 ? __builtin_inff() : direction < 0 ? -__builtin_inff() : 0;
    const bool strays = shortfall > 0 ? goal > nearest : shortfall < 0 && goal < nearest;
    return strays ? nextafter(nearest, goal) : nearest;
}

#define __CLCUDA_NEAREST(T, add, multiply, divide, root)                                           \
    T __clcuda_add(T x, T y) __CLCUDA_IS(add(x, y));                                               \
    T __clcuda_multiply(T x, T y) __CLCUDA_IS(multiply(x, y));                                     \
    T __clcuda_divide(T x, T y) __CLCUDA_IS(divide(x, y));                                         \
    T __clcuda_root(T x) __CLCUDA_IS(root(x))
__CLCUDA_NEAREST(float, __fadd_rn, __fmul_rn, __fdiv_rn, __fsqrt_rn);
__CLCUDA_NEAREST(double, __dadd_rn, __dmul_rn, __ddiv_rn, __dsqrt_rn);

template <class T> T __clcuda_add(T x, T y, int direction) {
    const T sum = __clcuda_add(x, y);
    if (sum == 0 && direction < 0)
        return signbit(x) || signbit(y) ? copysign(sum, (T)-1) : sum;
    const T larger = fabs(x) < fabs(y) ? y : x, smaller = fabs(x) < fabs(y) ? x : y;
    return __clcuda_directed(sum, __clcuda_add(smaller, __clcuda_add(larger, -sum)), direction);
}

// These three find the residual with the exponents taken out, where it cannot underflow.
template <class T> T __clcuda_multiply(T x, T y, int direction) {
    int first, second;
    const T left = frexp(x, &first), right = frexp(y, &second), product = __clcuda_multiply(x, y);
    return __clcuda_directed(product, fma(left, right, -ldexp(product, -first - second)),
                             direction);
}

template <class T> T __clcuda_divide(T x, T y, int direction) {
    int first, second;
    const T above = frexp(x, &first), below = frexp(y, &second), quotient = __clcuda_divide(x, y);
    const T residual = fma(-ldexp(quotient, second - first), below, above);
    return __clcuda_directed(quotient, y < 0 ? -residual : residual, direction);
}

template <class T> T __clcuda_root(T x, int direction) {
    int exponent;
    const T root = __clcuda_root(x), fraction = frexp(root, &exponent);
    return __clcuda_directed(root, fma(-fraction, fraction, ldexp(x, -2 * exponent)), direction);
}

#define __CLCUDA_DIRECTED(T, letter, mode, direction)                                              \
    T __##letter##add_##mode(T x, T y) __CLCUDA_NVIDIAS(__clcuda_add(x, y, direction));            \
    T __##letter##sub_##mode(T x, T y) __CLCUDA_NVIDIAS(__clcuda_add(x, -y, direction));           \
    T __##letter##mul_##mode(T x, T y) __CLCUDA_NVIDIAS(__clcuda_multiply(x, y, direction));       \
    T __##letter##div_##mode(T x, T y) __CLCUDA_NVIDIAS(__clcuda_divide(x, y, direction));         \
    T __##letter##rcp_##mode(T x) __CLCUDA_NVIDIAS(__clcuda_divide((T)1, x, direction));           \
    T __##letter##sqrt_##mode(T x) __CLCUDA_NVIDIAS(__clcuda_root(x, direction))
__CLCUDA_DIRECTED(float, f, ru, 1);
__CLCUDA_DIRECTED(float, f, rd, -1);
__CLCUDA_DIRECTED(float, f, rz, 0);
__CLCUDA_DIRECTED(double, d, ru, 1);
__CLCUDA_DIRECTED(double, d, rd, -1);
__CLCUDA_DIRECTED(double, d, rz, 0);
