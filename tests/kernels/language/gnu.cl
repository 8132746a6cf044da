// GNU's and clang's extensions, and the constants that clang works out.
#include "check.cl"

#define LARGER(a, b) ({ __typeof__(a) a_ = (a), b_ = (b); a_ > b_ ? a_ : b_; })
#define OR_RETURN(x) ({ int x_ = (x); if (x_ < 0) return x_; x_; })

static int count(int *calls) { return ++*calls; }
static int sum_of_both(int a, int b) { return OR_RETURN(a) + OR_RETURN(b); }
static int only_if_asked(int ask, int x) { return ask && OR_RETURN(x); }
static int only_if_not(int ask, int x) { return ask || OR_RETURN(x); }
static int one_side(int ask, int x, int y) { return ask ? OR_RETURN(x) : 10 + OR_RETURN(y); }
static int in_order(int *calls, int x) { return count(calls), OR_RETURN(x), count(calls) + 100; }
static int later_test(int first, int x) {
    if (first) return 7;
    else if (OR_RETURN(x) == 1) return 8;
    else if (x == 2) return 9;
    else return 10;
}
static int switched(int x) {
    switch (OR_RETURN(x)) { case 1 ... 2: return 20; }
    return 30;
}

TEST(statement_expressions) {
    int calls = 0, list[3] = {4, 5, 6};
    CHECK(LARGER(count(&calls), 0) == 1 && calls == 1);
    CHECK(LARGER(one, LARGER(2.5f * one, 2)) == 2);
    CHECK(list[({ one + 1; })] == 6 && ({ list; })[one] == 5);
    SAME(({ float2 v = (float2)(one, 2); v.yx; }), (float2)(2, 1));
    SAME((int2)({ 3 * one; }), (int2)(3));
    CHECK(({ int sum = 0; for (int i = 0;; i++) { if (i == 3) break; sum += i; } sum; }) == 3);
    ({ switch (one) { case 1: calls = 9; break; } });
    CHECK(calls == 9);
    int rounds = 0;
    while (({ rounds++; rounds < 4; })) {}
    CHECK(rounds == 4);
}

TEST(jumps_out_of_statement_expressions) {
    CHECK(sum_of_both(one, 2) == 3 && sum_of_both(one, -5) == -5);
    CHECK(only_if_asked(!one, -3) == 0 && only_if_asked(one, -3) == -3 && only_if_asked(one, 4) == 1);
    CHECK(only_if_not(one, -3) == 1 && only_if_not(!one, -3) == -3 && only_if_not(!one, 0) == 0);
    CHECK(one_side(one, 2, -1) == 2 && one_side(!one, -2, 1) == 11 && one_side(!one, 2, -1) == -1);
    int calls = 0;
    CHECK(in_order(&calls, -one) == -1 && calls == 1);
    CHECK(in_order(&calls, one) == 103);
    CHECK(later_test(one, -1) == 7 && later_test(0, -one) == -1 && later_test(0, one) == 8);
    CHECK(later_test(0, 2 * one) == 9 && later_test(0, 3 * one) == 10);
    CHECK(switched(-one) == -1 && switched(2 * one) == 20 && switched(3 * one) == 30);
    int sum = 0;
    for (int i = 0; i < 9; i++) {
        const int term = ({ if (i == 1) continue; if (i == 4) break; i * 10; });
        sum += term;
    }
    CHECK(sum == 50);
    sum = ({ if (one) goto past; 1; });
past:
    CHECK(sum == 50);
}

static int kind_of(long x) {
    switch (x) {
    case LONG_MIN ... -2: return 1;
    case 0: return 2;
    case 1 ... 9:
        switch (x * 10) { case 10 ... 29: return 3; }
    case 'a' ... 'z': return 4;
    case 1L << 40 ... LONG_MAX: return 5;
    default: return 6;
    }
}

TEST(ranges) {
    CHECK(kind_of(-2 * one) == 1 && kind_of(-one) == 6 && kind_of(0) == 2 && kind_of(2 * one) == 3);
    CHECK(kind_of(9 * one) == 4 && kind_of(10 * one) == 6 && kind_of('z' * one) == 4);
    CHECK(kind_of((long)one << 50) == 5);
    struct { int x, y; } grid[4] = {[0 ... 2].x = one, [1 ... 3].y = 2, [2].x = 7};
    CHECK(grid[0].x == 1 && grid[0].y == 0 && grid[2].x == 7 && grid[2].y == 2 && grid[3].x == 0);
    int open[] = {[1 ... 3] = 5, 6};
    CHECK(sizeof open == 20 && open[0] == 0 && open[3 * one] == 5 && open[4] == 6);
}

TEST(a_choice_with_no_middle) {
    int calls = 0, *none = 0;
    CHECK((count(&calls) ?: 9) == 1 && calls == 1);
    CHECK((one - 1 ?: 2.5f) == 2.5f && *(none ?: &calls) == 1);
    char sized[0 ?: 3];
    CHECK(sizeof sized == 3);
}

#define pack(a, b, c) a
#pragma pack(push, 2)
typedef struct { char tag; long value; int2 pair; } two;
#pragma pack(push)
#pragma pack(1)
typedef struct { char tag; two inner; int last __attribute__((aligned(8))); } tight;
#pragma pack(pop)
typedef struct { char tag; int value; } two_again;
#pragma pack(pop)
typedef struct { char tag; int value; } natural;
typedef struct { char tag; int loose __attribute__((packed)); _Alignas(16) short aligned; } mixed;

TEST(packing) {
    CHECK(sizeof(two) == 18 && __alignof__(two) == 2 && sizeof(tight) == 23);
    CHECK(sizeof(two_again) == 6 && sizeof(natural) == 8 && sizeof(mixed) == 32);
    CHECK(__builtin_offsetof(tight, inner.pair) == 11 && __builtin_offsetof(mixed, loose) == 1);
    global tight *stored = (global tight *)(out + 4);
    stored[one] = (tight){1, {2, -3, (int2)(4, 5)}, 6};
    stored[one].inner.pair.y += 10, stored[one].inner.value--;
    CHECK(stored[1].inner.value == -4 && stored[1].inner.pair.y == 15 && stored[1].last == 6);
}

typedef float quad __attribute__((ext_vector_type(4)));
typedef __attribute__((ext_vector_type(3))) uchar trio;

TEST(vectors_and_types) {
    quad q = (float4)(1, 2, 3, 4) * one;
    SAME(q.wzyx, (quad)(4, 3, 2, 1));
    CHECK(sizeof(trio) == 4 && vec_step(quad) == 4);
    SAME(__builtin_shufflevector(q, -q, 0, 7), (float2)(1, -4));
    SAME(__builtin_convertvector(q * 1.5f, int4), (int4)(1, 3, 4, 6));
    CHECK(__builtin_astype(q.x, uint) == 0x3f800000);
    CHECK(__builtin_types_compatible_p(quad, const float4) && !__builtin_types_compatible_p(int, uint));
    CHECK(sizeof __builtin_choose_expr(0, 'a', 1L) == 8);
#ifndef ON_NVIDIAS_OPENCL // whose clang gets this wrong, and __builtin_bswap64
    CHECK(_Generic(q.xy, int: 1, float2: 2, default: 3) == 2 && _Generic(+(char)1, char: 1, default: 3) == 3);
#endif
    CHECK(__builtin_constant_p(2 * 3.0f) && __builtin_expect(one + 1, 0) == 2);
    CHECK(__extension__({ one; }) == 1);
}

#if !__has_builtin(__builtin_clz) || !__has_builtin(__builtin_expect) || __has_builtin(__builtin_none) || \
    !__has_attribute(ext_vector_type) || __has_attribute(none)
#error __has_builtin or __has_attribute is wrong
#endif

TEST(plain_builtins) {
    CHECK(__builtin_clz(one) - 32 < 0 && __builtin_clzl(one) == 63 && __builtin_ctzl((ulong)one << 40) == 40);
    CHECK(__builtin_popcount(-one) == 32 && __builtin_parity(7 * one) == 1);
    CHECK(__builtin_ffs(8 * one) == 4 && __builtin_ffs(one - 1) == 0 && __builtin_abs(-one) - 2 < 0);
    CHECK(__builtin_bswap16(0x1234 * one) == 0x3412 && __builtin_bswap32(0x12345678 * one) == 0x78563412);
#ifndef ON_NVIDIAS_OPENCL
    CHECK(__builtin_bswap64(0x0102030405060708UL * one) == 0x0807060504030201UL);
#endif
    CHECK(__builtin_bitreverse8(3 * one) == 0xc0);
#ifndef ON_NVIDIAS_OPENCL // whose clang is older than these
    CHECK(__builtin_rotateright32(3, one) == 0x80000001);
    CHECK(__builtin_rotateleft8(0x81, one) == 3 && __builtin_rotateright16(one, 0) == 1);
#endif
    CHECK(__builtin_sqrtf(4 * one) == 2 && __builtin_fmaf(one, 2, 3) == 5 && __builtin_isnan(NAN * one));
    char text[6] = "abcde", copy[6];
    __builtin_memcpy(copy, text, 6), __builtin_memmove(text + 1, text, 3), __builtin_memset(copy, 'x', 2 * one);
    CHECK(text[1] == 'a' && text[3] == 'c' && text[4] == 'e' && copy[1] == 'x' && copy[2] == 'c');
}

typedef struct { int count; float4 color; char name[4]; } style;
constant style plain = {2, (float4)(3, 2.5f, 2, 1.5f), "ab"};
constant int primes[] = {2, 3, 5, 7};
constant int *constant third = &primes[3] - 1;
constant float fractions[] = {1 / 3.0f, -0.0f, 16777217, 0x1.8p-140f * 2, -__builtin_inff(), 1e-1};
constant long numbers[] = {-2.9f, 1.5 > 1, (uchar)300, &primes[3] - primes, LONG_MIN, !0.0f, INT_MIN};

TEST(constants) {
    SAME(plain.color, (float4)(3, 2.5f, 2, 1.5f));
    CHECK(plain.name[one] == 'b' && plain.name[3] == 0 && *third == 5);
    CHECK(as_uint(fractions[one - 1]) == 0x3eaaaaab && as_uint(fractions[one]) == 0x80000000);
    CHECK(fractions[one + 1] == 16777216 && as_uint(fractions[one + 2]) == 0x600);
    CHECK(fractions[one + 3] < -FLT_MAX && fractions[one + 4] == 0.1f);
    CHECK(numbers[one - 1] == -2 && numbers[one] == 1 && numbers[one + 1] == 44 && numbers[one + 2] == 3);
    CHECK(numbers[one + 3] < -LONG_MAX && numbers[one + 4] == 1 && numbers[one + 5] == -2147483648L);
}

TEST(initialisers_over_a_value) {
    typedef struct { int x; struct { int a, b; } inner; } nest;
    const nest first = {one, {2, 3}};
    nest copies[2] = {first, first, [0].inner.b = 9, [1].inner = {4}};
    CHECK(copies[0].x == 1 && copies[0].inner.a == 2 && copies[0].inner.b == 9);
    CHECK(copies[1].x == 1 && copies[1].inner.a == 4 && copies[1].inner.b == 0);
}

int never_defined(int x);

TEST(dead_code_needs_no_definition) {
    enum { IS_ON = 0 };
    int x = IS_ON ? never_defined(1) : one;
    if (sizeof(int) == 8) x = never_defined(2); else x++;
    CHECK(x == 2 && !(IS_ON && never_defined(3)) && (!IS_ON || never_defined(4)));
    if (one) goto onward;
    return;
    never_defined(5);
    int later;
onward:
    later = 3 * one;
    switch (one) { case 0: break; never_defined(6); case 1: later++; }
    CHECK(later == 4);
    if (!IS_ON) return;
    never_defined(7);
}

TEST(pointers_to_void_are_indexed_by_bytes) {
    uchar bytes[4] = {1, 2, 3, 4};
    void *any = bytes;
    CHECK(*(uchar *)&any[2 * one] == 3 && &*any == any && &one[any] == bytes + 1);
    CHECK(&((global void *)out)[4 * one] == out + 1);
    (void)*any++;
    CHECK(any == bytes + 1);
}

#define LOG2(x) __builtin_ctz(x)
constant ulong worked_out[] = {
    __builtin_clzl(1), __builtin_bswap16(0x1234), __builtin_bswap64(0x0102030405060708UL),
#ifndef ON_NVIDIAS_OPENCL
    __builtin_bitreverse8(3), __builtin_bitreverse64(1)
#endif
};

TEST(builtins_in_constant_expressions) {
    enum { SHIFT = LOG2(64), ONES = __builtin_popcount(-1), FIRST = __builtin_ffs(0) + __builtin_ffsl(1L << 40) };
    char bits[32 - __builtin_clz(100) + __builtin_parity(7)];
    CHECK(SHIFT == 6 && ONES == 32 && FIRST == 41 && sizeof bits == 8);
    CHECK(worked_out[one - 1] == 63 && worked_out[one] == 0x3412);
#ifndef ON_NVIDIAS_OPENCL
    CHECK(worked_out[one + 1] == 0x0807060504030201UL);
    CHECK(worked_out[one + 2] == 0xc0 && worked_out[one + 3] == 1UL << 63);
    enum { LEFT = __builtin_rotateleft8(0x81, 9), RIGHT = __builtin_rotateright16(3, 1), SAME = __builtin_rotateright64(5, 64) };
    CHECK(LEFT == 3 && RIGHT == 0x8001 && SAME == 5);
#endif
}

TEST(arithmetic_that_reports_overflow) {
    int i; uint u; long l; ulong ul; char c;
    CHECK(__builtin_add_overflow(INT_MAX, one, &i) && i == INT_MIN && !__builtin_add_overflow(INT_MAX, one, &u) && u == 1U << 31);
    CHECK(__builtin_sub_overflow(0U, one, &u) && u == UINT_MAX && !__builtin_sub_overflow(0U, one, &c) && c == -1);
    CHECK(__builtin_add_overflow(ULONG_MAX, one, &ul) && ul == 0 && !__builtin_add_overflow(ULONG_MAX, -one, &ul) && ul == ULONG_MAX - 1);
    CHECK(__builtin_sub_overflow(LONG_MIN, one, &l) && l == LONG_MAX && !__builtin_sub_overflow(-one, LONG_MIN, &l) && l == LONG_MAX);
    CHECK(__builtin_mul_overflow(16 * one, 8, &c) && c == -128 && !__builtin_mul_overflow(-16 * one, 8, &c) && c == -128);
    CHECK(__builtin_mul_overflow(LONG_MIN, -one, &l) && l == LONG_MIN && !__builtin_mul_overflow(-3L * one, -5L, &l) && l == 15);
    CHECK(__builtin_mul_overflow(ULONG_MAX * one, ULONG_MAX, &ul) && ul == 1 && !__builtin_umull_overflow(ULONG_MAX, one, &ul));
    CHECK(__builtin_uadd_overflow(-one, 1, &u) && u == 0 && !__builtin_ssub_overflow(UINT_MAX, one, &i) && i == -2);
    int results[2] = {0, 0}, *next = results, step = one;
    CHECK(!__builtin_add_overflow(step++, 5, next++) && results[0] == 6 && step == 2 && next == results + 1);
}

typedef union { float number; uint bits; int2 pair; } either;
constant either fixed_either = (either)2.0f;

TEST(casts_to_a_union) {
    CHECK(((either)(float)one).bits == 0x3f800000 && ((either)(0x40400000U * one)).number == 3);
    either copy = (either)(int2)(one, 5);
    copy = (either)copy;
    CHECK(copy.pair.y == 5 && fixed_either.bits == 0x40000000);
}

#define WIDE(c) L##c
#if L'a' != 97 || WIDE('\x100') != 256
#error a wide character is wrong
#endif

TEST(wide_characters) {
    CHECK(L'a' == 97 * one && sizeof L'a' == 4 && L'\'' == 39 && L'\xff' == 255 && L'\777' == 511);
    CHECK(L'\u20ac' == 0x20ac && L'\U0001F600' == 0x1f600 && L'é' == 0xe9);
}
