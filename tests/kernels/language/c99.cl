// C that is not C++, and C where OpenCL's meaning differs from C++'s.
#include "check.cl"

struct node { int value; struct node *next; };
typedef struct { char tag; float4 v; short tail[3]; } padded;
typedef struct __attribute__((packed)) { char a; int b; } packed;
typedef struct { char a; int b __attribute__((aligned(32))); } spaced;
typedef union { float f; uint u; uchar bytes[4]; } word;
enum color { RED = -1, GREEN, BLUE = 1 << 4 };
typedef struct { int x, y; } point;

constant int size = 3;
constant float scale = 0.5f;
constant int table[][2] = {{1, 2}, [2] = {5}, 7, 8};
constant point corners[] = {[1].y = 4, [0] = {.y = 2, .x = 1}};
constant word bits = {.u = 0x3f800000};
constant char text[] = "hi\x21";
constant float4 weights[2] = {(float4)(1, 2, 3, FLT_MAX), (float4)(0.5f)};

int later(int);
static int sum(const int values[], int count) {
    int total = 0;
    while (count--)
        total += *values++;
    return total;
}
static point shifted(point p) { p.x++; return p; }
__attribute__((overloadable)) int kind(int x) { return 1; }
__attribute__((overloadable)) int kind(float x) { return 2; }
__attribute__((overloadable)) int kind(float2 x) { return 3; }
size_t where(void) { return get_global_id(0); }

TEST(declarations) {
    int class = 1, new = 2, template = 3, this = 4, threadIdx = 5, and = 6, launch = 7, a0 = 8;
    CHECK(class + new + template + this + threadIdx + and + launch + a0 == 36);
    struct node last = {2}, first = {1, &last};
    void *untyped = &first;
    struct node *typed = untyped;
    CHECK(typed->next->value == 2 && !last.next);
    enum color c = one;
    c++;
    CHECK(c == 2 && GREEN == 0 && BLUE == 16 && sizeof c == 4);
    int grid[2][3] = {1, 2, 3, 4}, (*row)[3] = grid + one;
    CHECK((*row)[0] == 4 && grid[1][2] == 0 && 1[grid[0]] == 2 && sizeof grid == 24);
    CHECK(sum(grid[0], 3) == 6 && (int[]){1, 2, 3 * one}[2] == 3 && shifted((point){.y = 9}).x == 1);
    CHECK(later(one) == 2 && where() == 0);
    CHECK(kind('c') == 1 && kind(1.0f) == 2 && kind((float2)(0)) == 3);
    { typedef float point; point class = 0.5f; CHECK(class == scale); }
}
int later(int x) { return x + 1; }

TEST(layouts) {
    CHECK(sizeof(padded) == 48 && sizeof(packed) == 5 && sizeof(spaced) == 64);
    CHECK(sizeof(long) == 8 && sizeof(char3) == 4 && sizeof(float3) == 16 && sizeof('a') == 4);
    CHECK(sizeof(one < 2) == 4 && sizeof(1 ? (char)1 : (char)2) == 4 && sizeof(0x80000000) == 4);
    CHECK(sizeof(2147483648) == 8 && vec_step(int3) == 4);
#ifdef __IMAGE_SUPPORT__
    CHECK(popcount(sizeof(image2d_t)) == 1 && popcount(sizeof(image3d_t)) == 1);
#endif
    packed p[2] = {{1, 2}, {3, 0x04050607}};
    CHECK(((uchar *)p)[5 + one] == 7 && p[one].b == 0x04050607);
    spaced s;
    CHECK((char *)&s.b - (char *)&s == 32);
    word w = {1.0f};
    CHECK(w.u == bits.u && w.bytes[3] == 0x3f);
    struct { int n; union { int i; struct { short lo, hi; }; }; } nested = {.hi = 2, .n = 1};
    CHECK(nested.i == 0x20000 && nested.n == 1);
}

TEST(constants) {
    int sized[size * 2];
    constant int *p = table[one + 1];
    const uchar squares[] = {0, 1, 4, 9};
    CHECK(sizeof sized == 24 && sizeof table == 32 && p[0] == 5 && p[1] == 0 && p[3] == 8);
    CHECK(corners[0].x == 1 && corners[one].y == 4 && corners[one].x == 0);
    CHECK(text[2 * one] == '!' && sizeof text == 4 && squares[3 * one] == 9);
    CHECK(isinf(weights[one - 1].w * 2) && weights[one].z == 0.5f && isnan(NAN * one));
    CHECK(0x1.8p1f == 3 && 017 == 15 && '\377' == -1 && .5e1f == 5);
}

TEST(arithmetic) {
    char c = 200 * one;
    long wide = one;
    int x = one;
    bool flag = 2 * one;
    CHECK(c < 0 && flag == 1);
    CHECK(one << (32 + one) == 2 && wide << (64 + one) == 2 && (uchar)one << 8 == 256);
    CHECK(-8 >> (33 * one) == -4 && 1u << 33 == 2);
    x <<= 34 * one;
    CHECK(x == 4 && - -x == 4 && x - -x == 8);
    CHECK(abs(INT_MIN + one) == INT_MAX && abs(-one) - 2 > 0 && sizeof(abs(c)) == 1);
    CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -1 > 0u * one);
    CHECK((x = 1, x + 1) == 2 && (one ? x : 2.5f) == 1.0f);
}

TEST(jumps) {
    int total = 0;
    goto inside;
    int skipped = 100;
inside:
    for (int i = 0; i < 6; i++) {
        int i2 = i * 2;
        switch (i) {
            int unreached = 5;
        case 0: total += 1;
        case 1: total += 10; break;
        case GREEN + 2: continue;
        default: total += i2;
        }
    }
    for (int i = 0; i < 1; i++) { int i = 1000; total += i; }
    #pragma unroll 2
    for (int i = 0; i < 4; i++)
        if (i == 0) total++; else if (i == 1) total += 2; else ;
    do total++; while (!one);
    CHECK(total == 21 + 24 + 1000 + 3 + 1);
}

kernel void callee(global int *out, int value) { out[2] = value; }
TEST(kernel_calls_kernel) {
    callee(out, 7 * one);
    CHECK(out[2] == 7);
}
