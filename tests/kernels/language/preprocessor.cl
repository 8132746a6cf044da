#include "check.cl"
#define STRING(x) #x
#define EXPANDED(x) STRING(x)
#define JOIN(a, b) a##b
#define THREE(a, b, c) a ## b ## c
#define SELF (SELF + 1)
#define TWICE(f, x) f(f(x))
#define NEXT(x) ((x) + 1)
#define ALIAS NEXT
#define PING(x) x + PONG
#define PONG(x) PING(x)
#define NOTHING
#define LONG_ONE(x) \
    ((x) /* a comment, with a comma */ * \
     2)

#if -1 < 0u || (1 ? 0 : 1 / 0) || defined ABSENT || !defined(JOIN) || 'a' != 97 || (-8 >> 1) != -4
#error "#if computes wrongly"
#elif ABSENT + 0x10 * 010 == 128 && __OPENCL_VERSION__ >= CL_VERSION_1_2
#define CHOSEN 2
#else
it's skipped, unbalanced quote and all
#endif

TEST(macros) {
    const int JOIN(var, 1) = 5, THREE(, x, ) = 6, PONG = 100;
    CHECK(var1 + x == 11);
    CHECK(sizeof(STRING(a  +   "b\n")) == sizeof("a + \"b\\n\""));
    CHECK(sizeof(EXPANDED(SELF)) == sizeof("(SELF + 1)"));
    CHECK(TWICE(NEXT, one) == 3 && ALIAS
          (4) == 5);
    CHECK(PONG(1) == 101);
    CHECK(LONG_ONE(NOTHING 4) == 8 && CHOSEN == 2);
    CHECK(JOIN(1, 5) == 15 && (1 JOIN(<, <) 3) == 8);
#line 500
    CHECK(__LINE__ == 500);
#if defined(__CLCUDA_OPENCL__) + defined(__CLCUDA_CUDA__) + defined(__CLCUDA_HIP__) != 1
    CHECK(0);
#endif
}
