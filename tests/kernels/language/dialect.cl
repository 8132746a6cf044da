// What production kernels rely on clang for, and the program's own overloads of builtins.
#include "check.cl"

#define OVERLOAD __attribute__((overloadable))

typedef enum { LOW = 1, HIGH = 1UL << 40, AFTER_HIGH, TOP = 1UL << 63 } wide;
typedef enum { MINUS = -1, BIG = 0x80000000 } wide_signed;
typedef enum { FULL = 0xffffffff } narrow;
typedef enum __attribute__((packed)) { SMALL = 200 } tiny;

extern constant int table[];
extern constant float factor;
extern constant int never_used;
static int from_table(int i) { return table[i] * factor; }
constant int table[3] = {10, 20, 30};
constant float factor = 2;
extern constant int table[3];

constant float nine = (float){1 + 2.0f} * 3;

typedef struct { int a; _Static_assert(sizeof(int) == 4, "in a struct"); } checked;
_Static_assert(sizeof(checked) == 4, "at program " "scope");

OVERLOAD float abs(float x) { return fabs(x); }
OVERLOAD int min(int a, int b, int c) { return min(min(a, b), c); }
OVERLOAD int convert_int(checked c) { return c.a; }
OVERLOAD float4 vload4(size_t i, const checked *p) { return -1; }
OVERLOAD float sqrt(bool x) { return -1; }

#if !defined(__has_builtin) || __has_builtin(__builtin_no_such_thing) || __has_feature(no_such_thing)
#error __has_builtin
#endif
#if !__has_attribute(packed) || __has_attribute(no_such_thing)
#error __has_attribute
#endif
#if !defined(__has_include) || !__has_include("check.cl") || __has_include(<no/such.h>)
#error __has_include
#endif
#define KEPT 1
#pragma push_macro("KEPT")
#undef KEPT
#define KEPT 2
#pragma pop_macro("KEPT")

#ifdef ON_NVIDIAS_OPENCL
#define π pi
#define doppelt_ä doubled
#endif
typedef struct größe { int höhe; } größe;
constant int π = 3;
static int doppelt_ä(int ä) { return 2 * ä; }

TEST(wide_enumerators) {
    CHECK((ulong)HIGH >> (39 + one) == 1 && AFTER_HIGH == HIGH + one && TOP > 0);
    CHECK(sizeof(wide) == 8 && sizeof(HIGH) == 8 && (wide)-one > 0);
    CHECK(sizeof(wide_signed) == 8 && (wide_signed)-one < 0 && -BIG < 0);
    CHECK(sizeof(narrow) == 4 && FULL + one == 0 && sizeof(tiny) == 1 && (tiny)(SMALL * one) == 200);
}

TEST(declared_ahead) {
    CHECK(from_table(one) == 40);
    const int factor = 5;
    {
        extern constant float factor;
        CHECK(factor == 2);
    }
    _Static_assert(1, "in a block");
    CHECK(factor == 5 && KEPT == 1);
}

TEST(parentheses) {
    const float values[2] = {4.5f, 0};
    const float *p = values + one;
    CHECK((-1)[p] * 2 == 9 && ((char)0)[values] == 4.5f && nine == 9);
}

TEST(overloads_join_the_builtins) {
    CHECK(abs(-16777216 - one) - 16777216 == 1 && abs(-1.5f * one) == 1.5f);
    CHECK(min(4, 1 + one, 3) == 2 && min(0.5f, (float)one) == 0.5f);
    const checked c = {6};
    const float four[4] = {1, 2, 3, 4};
    CHECK(convert_int(c) == 6 && convert_int(2.5f * one) == 2);
    CHECK(vload4(0, &c).w == -1 && vload4(0, four).w == 4);
    CHECK(sqrt((bool)one) == -1 && sqrt(4.0f * one) > 1.9f);
}

TEST(arguments_too_wide) {
    const uint pitch = 9 * one;
    CHECK(mad24(get_local_size(0), pitch, get_global_size(0)) == 10);
    CHECK(mul24(get_local_size(0), -one) < 0);
}

TEST(letters_beyond_ascii) {
    größe maß = {π};
    int a$b = one, a_24b = 5;
    goto schluß;
schluß:
    CHECK(doppelt_ä(maß.höhe) + a$b + a_24b == 12);
}
