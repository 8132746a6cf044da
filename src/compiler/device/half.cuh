// Arithmetic on halves, which pass/half.c calls, and the builtins of half.clh.

CL_FUNCTION float cl_float_of(half x) {
    return cl_from_half(x.bits);
}

template <cl_rounding Mode, class T> CL_FUNCTION half cl_half_of(T x) {
    return {cl_to_half<Mode>(x)};
}

// ---- Operations on a word: a ushort with one half, or a uint with two ----

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 530
#define CL_FP16_PTX __CUDA_ARCH__
#else
#define CL_FP16_PTX 0
#endif

// Without PTX, a word is turned to a type that has operators. A float has enough bits that rounding
// its result again gives the right half.
#ifdef __AMDGCN__
#define CL_FP16_PAIRS true
#define CL_FP16_MIN_PAIRS true
typedef _Float16 cl_fp16_pair __attribute__((ext_vector_type(2)));
CL_FUNCTION _Float16 cl_fp16_number(ushort word) {
    return cl_as<_Float16>(word);
}
CL_FUNCTION cl_fp16_pair cl_fp16_number(uint word) {
    return cl_as<cl_fp16_pair>(word);
}
template <class Number> CL_FUNCTION cl_unsigned<Number> cl_fp16_word(Number x) {
    return cl_as<cl_unsigned<Number>>(x);
}
#else
#define CL_FP16_PAIRS (CL_FP16_PTX > 0)
#define CL_FP16_MIN_PAIRS (CL_FP16_PTX >= 800)
#define cl_fp16_number cl_from_half
#define cl_fp16_word cl_to_half<cl_to_nearest>
#endif

template <class Word> CL_FUNCTION Word cl_word_negate(Word a) {
#if CL_FP16_PTX // which becomes part of the instruction that takes it
    if constexpr (sizeof a == 2)
        asm("neg.f16 %0, %0;" : "+h"(a));
    else
        asm("neg.f16x2 %0, %0;" : "+r"(a));
    return a;
#else
    return cl_fp16_word(-cl_fp16_number(a));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_add(Word a, Word b) {
#if CL_FP16_PTX
    if constexpr (sizeof a == 2)
        asm("add.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("add.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return cl_fp16_word(cl_fp16_number(a) + cl_fp16_number(b));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_subtract(Word a, Word b) {
#if CL_FP16_PTX
    if constexpr (sizeof a == 2)
        asm("sub.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("sub.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return cl_fp16_word(cl_fp16_number(a) - cl_fp16_number(b));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_multiply(Word a, Word b) {
#if CL_FP16_PTX
    if constexpr (sizeof a == 2)
        asm("mul.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("mul.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return cl_fp16_word(cl_fp16_number(a) * cl_fp16_number(b));
#endif
}

// NVIDIA's assembler may fuse a product with a sum unless it names its rounding. AMD's compiler has
// an option for that.
template <class Word> CL_FUNCTION Word cl_word_multiply_unfused(Word a, Word b) {
#if CL_FP16_PTX
    if constexpr (sizeof a == 2)
        asm("mul.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return cl_word_multiply(a, b);
#endif
}

template <class Word> CL_FUNCTION Word cl_word_fma(Word a, Word b, Word c) {
#if CL_FP16_PTX
    if constexpr (sizeof a == 2)
        asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(a) : "h"(b), "h"(c));
    else
        asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
#elif defined(__AMDGCN__)
    const auto x = cl_fp16_number(a), y = cl_fp16_number(b), z = cl_fp16_number(c);
    if constexpr (sizeof a == 2)
        return cl_fp16_word(_Float16(__builtin_fmaf16(x, y, z)));
    else
        return cl_fp16_word(
            cl_fp16_pair{__builtin_fmaf16(x.x, y.x, z.x), __builtin_fmaf16(x.y, y.y, z.y)});
#else // A float would lose a small c that decides a tie.
    return cl_fp16_word(double(cl_from_half(a) * cl_from_half(b)) + cl_from_half(c));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_mad(Word a, Word b, Word c) {
#if CL_FP16_PAIRS
    return cl_word_fma(a, b, c);
#else
    return cl_fp16_word(cl_from_half(a) * cl_from_half(b) + cl_from_half(c));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_min(Word a, Word b) {
#if CL_FP16_PTX >= 800
    if constexpr (sizeof a == 2)
        asm("min.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#elif defined(__AMDGCN__)
    return cl_fp16_word(__builtin_elementwise_min(cl_fp16_number(a), cl_fp16_number(b)));
#else
    return cl_fp16_word(cl_fmin(cl_from_half(a), cl_from_half(b)));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_max(Word a, Word b) {
#if CL_FP16_PTX >= 800
    if constexpr (sizeof a == 2)
        asm("max.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    else
        asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#elif defined(__AMDGCN__)
    return cl_fp16_word(__builtin_elementwise_max(cl_fp16_number(a), cl_fp16_number(b)));
#else
    return cl_fp16_word(cl_fmax(cl_from_half(a), cl_from_half(b)));
#endif
}

// One step of Newton's brings the quotient as near as a float's own division would, for less. An
// error that is zero or no number leaves zeros and infinities as they are.
CL_FUNCTION ushort cl_word_divide(ushort a, ushort b) {
    const float x = cl_from_half(a), y = cl_from_half(b), inverse = cl_native_recip(y);
    const float rough = x * inverse, error = cl_fma(-y, rough, x);
    return cl_to_half<cl_to_nearest>(cl_fabs(error) > 0 ? cl_fma(error, inverse, rough) : rough);
}

// A float need not keep the sign of a NaN.
template <class Word> CL_FUNCTION Word cl_word_copysign(Word a, Word b) {
    return Word((a & 0x7fff7fff) | (b & 0x80008000));
}

template <class Word> CL_FUNCTION Word cl_word_fabs(Word a) {
    return cl_word_copysign(a, Word(0));
}

// These give all ones in a half for true.
template <class Word> CL_FUNCTION Word cl_word_less(Word a, Word b) {
#if CL_FP16_PTX
    asm("set.lt.u32.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return Word(-(cl_from_half(a) < cl_from_half(b)));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_at_most(Word a, Word b) {
#if CL_FP16_PTX
    asm("set.le.u32.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return Word(-(cl_from_half(a) <= cl_from_half(b)));
#endif
}

template <class Word> CL_FUNCTION Word cl_word_equal(Word a, Word b) {
#if CL_FP16_PTX
    asm("set.eq.u32.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return Word(-(cl_from_half(a) == cl_from_half(b)));
#endif
}

// ---- The same on a half or a vector, in pairs where the hardware has the instruction ----

template <bool InPairs, class V> CL_FUNCTION auto cl_fp16_words(V x) {
    typedef typename cl_word<(InPairs && sizeof x > 2 ? 4 : 2)>::type word;
    return cl_as<cl_vector<word, sizeof x / sizeof(word)>>(x);
}

template <class V> CL_FUNCTION V cl_fp16_splat(half x) {
#ifdef __AMDGCN__ // Its compiler would copy an integer by a slow multiplication.
    const cl_fp16_pair pair = cl_fp16_number(x.bits);
    cl_vector<uint, sizeof(V) / 4> words;
    for (uint &word : words.s)
        word = cl_fp16_word(pair);
    return cl_as<V>(words);
#else
    V result;
#pragma unroll
    for (half &lane : result.s)
        lane = x;
    return result;
#endif
}

#define CL_WORDWISE(name, on_words, in_pairs)                                                      \
    template <class V, class... Others> CL_FUNCTION V name(V x, Others... others) {                \
        auto words = cl_fp16_words<in_pairs>(x);                                                   \
        _Pragma("unroll") for (int i = 0; i < int(sizeof x / sizeof words.s[0]); i++) words.s[i] = \
            on_words(words.s[i], cl_fp16_words<in_pairs>(others).s[i]...);                         \
        return cl_as<V>(words);                                                                    \
    }
CL_WORDWISE(cl_fp16_negate, cl_word_negate, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_add, cl_word_add, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_subtract, cl_word_subtract, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_multiply, cl_word_multiply, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_multiply_unfused, cl_word_multiply_unfused, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_fma, cl_word_fma, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_mad, cl_word_mad, CL_FP16_PAIRS);
CL_WORDWISE(cl_fp16_min, cl_word_min, CL_FP16_MIN_PAIRS);
CL_WORDWISE(cl_fp16_max, cl_word_max, CL_FP16_MIN_PAIRS);
CL_WORDWISE(cl_fp16_divide, cl_word_divide, false);
CL_WORDWISE(cl_fp16_copysign, cl_word_copysign, true);
CL_WORDWISE(cl_fp16_fabs, cl_word_fabs, true);
CL_WORDWISE(cl_fp16_less, cl_word_less, CL_FP16_PTX != 0);
CL_WORDWISE(cl_fp16_at_most, cl_word_at_most, CL_FP16_PTX != 0);
CL_WORDWISE(cl_fp16_equal, cl_word_equal, CL_FP16_PTX != 0);

template <class V> CL_FUNCTION V cl_fp16_greater(V x, V y) {
    return cl_fp16_less(y, x);
}

template <class V> CL_FUNCTION V cl_fp16_at_least(V x, V y) {
    return cl_fp16_at_most(y, x);
}

template <class Word> CL_FUNCTION Word cl_word_unequal(Word a, Word b) {
    return Word(~cl_word_equal(a, b));
}
CL_WORDWISE(cl_fp16_unequal, cl_word_unequal, CL_FP16_PTX != 0);

template <class V> CL_FUNCTION V cl_fp16_clamp(V x, V low, V high) {
    return cl_fp16_min(cl_fp16_max(x, low), high);
}

// ---- Functions of one lane ----

// The hardware's approximations for a float are well within a half's last place.
#define CL_APPROXIMATED(name, native)                                                              \
    CL_FUNCTION half name(half x) {                                                                \
        return cl_half_of<cl_to_nearest>(native(cl_float_of(x)));                                  \
    }
CL_APPROXIMATED(cl_fp16_exp, cl_native_exp);
CL_APPROXIMATED(cl_fp16_exp2, cl_native_exp2);
CL_APPROXIMATED(cl_fp16_exp10, cl_native_exp10);
CL_APPROXIMATED(cl_fp16_log, cl_native_log);
CL_APPROXIMATED(cl_fp16_log2, cl_native_log2);
CL_APPROXIMATED(cl_fp16_log10, cl_native_log10);
CL_APPROXIMATED(cl_fp16_rsqrt, cl_native_rsqrt);

#define CL_TWO_RESULTS(name, of_float)                                                             \
    CL_FUNCTION half name(half x, half *second) {                                                  \
        float other;                                                                               \
        const float first = of_float(cl_float_of(x), &other);                                      \
        *second = cl_half_of<cl_to_nearest>(other);                                                \
        return cl_half_of<cl_to_nearest>(first);                                                   \
    }
CL_TWO_RESULTS(cl_fp16_sincos, cl_sincos);
CL_TWO_RESULTS(cl_fp16_modf, cl_modf);
CL_TWO_RESULTS(cl_fp16_rounded_fract, cl_fract);

CL_FUNCTION half cl_fp16_fract(half x, half *whole) {
    const ushort one = 0x3c00, bits = cl_fp16_rounded_fract(x, whole).bits;
    return {ushort(bits - (bits == one))};
}

CL_FUNCTION half cl_fp16_nan(ushort code) {
    return {ushort(0x7e00 | code)};
}

CL_FUNCTION half cl_fp16_nextafter(half x, half y) {
    const float from = cl_float_of(x), to = cl_float_of(y);
    if (!cl_islessgreater(from, to))
        return from == to ? y : cl_fp16_nan(0);
    if (from == 0)
        return cl_fp16_copysign(half{1}, y);
    return {ushort((from < to) == (from > 0) ? x.bits + 1 : x.bits - 1)};
}

CL_FUNCTION short cl_fp16_signbit(half x) {
    return short(x.bits >> 15);
}

CL_FUNCTION short cl_fp16_isnormal(half x) {
    const int exponent = x.bits >> 10 & 31;
    return exponent != 0 && exponent != 31;
}

// ---- Functions of whole vectors ----

template <class To, class From, int N> CL_FUNCTION auto cl_fp16_converted(cl_vector<From, N> x) {
    cl_vector<To, N> result = {};
#pragma unroll
    for (int i = 0; i < N; i++) {
        if constexpr (sizeof(To) == 2)
            result.s[i] = cl_half_of<cl_to_nearest>(x.s[i]);
        else
            result.s[i] = cl_float_of(x.s[i]);
    }
    return result;
}

template <class V> CL_FUNCTION V cl_fp16_cross(V a, V b) {
    return cl_fp16_converted<half>(
        cl_cross(cl_fp16_converted<float>(a), cl_fp16_converted<float>(b)));
}
