// CUDA's vector types, and its intrinsics for bits, rounding and memory.
#include "library.cuh"

#define VECTORS(name, lane, align2, align4)                                                        \
    static_assert(sizeof(name##3) == 3 * sizeof(lane) && alignof(name##3) == sizeof(lane), "");    \
    static_assert(alignof(name##2) == align2 && alignof(name##4) == align4, "");                   \
    EXPECT(make_##name##1(1).x + make_##name##2(0, 2).y + make_##name##3(0, 0, 4).z +              \
               make_##name##4(0, 0, 0, 8).w ==                                                     \
           15)

__device__ void vectors(int *out) {
    VECTORS(char, char, 2, 4);
    VECTORS(uchar, char, 2, 4);
    VECTORS(short, short, 4, 8);
    VECTORS(ushort, short, 4, 8);
    VECTORS(int, int, 8, 16);
    VECTORS(uint, int, 8, 16);
    VECTORS(long, long, 16, 16);
    VECTORS(ulong, long, 16, 16);
    VECTORS(longlong, long long, 16, 16);
    VECTORS(ulonglong, long long, 16, 16);
    VECTORS(float, float, 8, 16);
#ifdef HAS_DOUBLE
    VECTORS(double, double, 16, 16);
#endif
    const uint3 size = dim3(5, 6);
    EXPECT(size.x == 5 && dim3(size).y == 6 && size.z == 1);
}

__device__ void integers(int *out) {
    const unsigned x = opaque(0x80f01230U), y = opaque(0x01ff7f02U), zero = opaque(0U);
    const unsigned long long wide = (unsigned long long)y << 32;
    EXPECT(__popc(x) == 9 && __popcll(wide | x) == 26);
    EXPECT(__clz(y) == 7 && __clz(zero) == 32 && __clzll(y) == 39 && __clzll(zero) == 64);
    EXPECT(__ffs(x) == 5 && __ffs(zero) == 0 && __ffsll(wide) == 34 && __ffsll(zero) == 0);
    EXPECT(__brev(x) == 0x0c480f01 && __brevll(x) == 0x0c480f0100000000);
    EXPECT(__byte_perm(x, y, opaque(0x7035)) == 0x0130807f);
    EXPECT(__funnelshift_l(x, y, 36) == 0x1ff7f028 && __funnelshift_lc(x, y, 36) == x);
    EXPECT(__funnelshift_r(x, y, 36) == 0x280f0123 && __funnelshift_rc(x, y, 36) == y);
    EXPECT(__mul24(x, 2) == -0x1fdba0 && __umul24(x, 2) == 0x1e02460);
    EXPECT(__mulhi(x, 16) == -8 && __umulhi(x, 16) == 8);
    EXPECT(__mul64hi(0 - wide, 256) == -2 && __umul64hi(0 - wide, 256) == 254);
    EXPECT(__hadd(opaque(INT_MAX), INT_MAX - 1) == INT_MAX - 1 && __rhadd(opaque(-3), 0) == -1);
    EXPECT(__uhadd(x, x + 1) == x && __urhadd(x, x + 1) == x + 1);
    EXPECT(__sad(opaque(-3), 4, 10) == 17 && __usad(y, x, 1) == x - y + 1);
    const int minus = opaque(-1);
    const char4 bytes = make_char4(minus, 2, 3, 4);
    const uchar4 large = make_uchar4(minus, 2, 3, 4);
    EXPECT(__dp4a(minus, (int)y, 1000) == 871 && __dp4a(~zero, y, 1U) == 255 * 385 + 1);
    EXPECT(__dp2a_lo(minus, (int)y, 0) == -129 && __dp2a_hi(~zero, y, 0U) == 65535 * 256);
    EXPECT(__dp4a(bytes, bytes, 0) == 30 && __dp4a(large, large, 0U) == 65054);
    EXPECT(__dp2a_lo(make_short2(-5, 7), bytes, 0) == 19);
    EXPECT(__dp2a_hi(make_ushort2(5, 7), large, 1U) == 44);
}

#define PACKED(name, arguments, shorts, bytes)                                                     \
    EXPECT(__v##name##2 arguments == shorts && __v##name##4 arguments == bytes)
#define COMPARED(name, shorts, bytes)                                                              \
    PACKED(set##name, (x, y), shorts, bytes);                                                      \
    PACKED(cmp##name, (x, y), shorts * 0xffffU, bytes * 0xffU)

__device__ void packed_integers(int *out) {
    const unsigned x = opaque(0x80ff7f03U), y = opaque(0x807f02feU);
    PACKED(add, (x, y), 0x017e8201, 0x007e8101);
    PACKED(sub, (x, y), 0x00807c05, 0x00807d05);
    PACKED(addss, (x, y), 0x80007fff, 0x807e7f01);
    PACKED(subss, (x, y), 0x00807c05, 0x00807d05);
    PACKED(addus, (x, y), 0xffff8201, 0xffff81ff);
    PACKED(subus, (x, y), 0x00807c05, 0x00807d00);
    PACKED(haddu, (x, y), 0x80bf4100, 0x80bf4080);
    PACKED(avgs, (x, y), 0x80bf4101, 0x803f4101);
    PACKED(avgu, (x, y), 0x80bf4101, 0x80bf4181);
    PACKED(mins, (x, y), 0x807f02fe, 0x80ff02fe);
    PACKED(minu, (x, y), 0x807f02fe, 0x807f0203);
    PACKED(maxs, (x, y), 0x80ff7f03, 0x807f7f03);
    PACKED(maxu, (x, y), 0x80ff7f03, 0x80ff7ffe);
    PACKED(absdiffs, (x, y), 0x00807c05, 0x00807d05);
    PACKED(absdiffu, (x, y), 0x00807c05, 0x00807dfb);
    PACKED(sads, (x, y), 0x00007c85, 0x00000102);
    PACKED(sadu, (x, y), 0x00007c85, 0x000001f8);
    PACKED(neg, (x), 0x7f0180fd, 0x800181fd);
    PACKED(negss, (x), 0x7f0180fd, 0x7f0181fd);
    PACKED(abs, (x), 0x7f017f03, 0x80017f03);
    PACKED(absss, (x), 0x7f017f03, 0x7f017f03);
    COMPARED(eq, 0x00000000, 0x01000000);
    COMPARED(ne, 0x00010001, 0x00010101);
    COMPARED(lts, 0x00000000, 0x00010000);
    COMPARED(ltu, 0x00000000, 0x00000001);
    COMPARED(les, 0x00000000, 0x01010000);
    COMPARED(leu, 0x00000000, 0x01000001);
    COMPARED(gts, 0x00010001, 0x00000101);
    COMPARED(gtu, 0x00010001, 0x00010100);
    COMPARED(ges, 0x00010001, 0x01000101);
    COMPARED(geu, 0x00010001, 0x01010100);
}

#define MODES(name, arguments, nearest, inward, up, down)                                          \
    EXPECT(name##_rn arguments == (nearest) && name##_rz arguments == (inward) &&                  \
           name##_ru arguments == (up) && name##_rd arguments == (down))
// For a positive result between `low` and the number after that, and nearer to the first.
#define ABOVE(name, arguments, low, step) MODES(name, arguments, low, low, (low) + (step), low)

__device__ void rounded_floats(int *out) {
    const float one = opaque(1.0f), step = FLT_EPSILON, tiny = 0x1p-40f;
    EXPECT(__float_as_int(-one) == (int)0xbf800000 && __float_as_uint(one) == 0x3f800000);
    EXPECT(__int_as_float(opaque(0x40000000)) == 2 && __uint_as_float(opaque(0xc0000000)) == -2);
    MODES(__float2int, (one * -2.5f), -2, -2, -2, -3);
    MODES(__float2int, (one * 1e20f), INT_MAX, INT_MAX, INT_MAX, INT_MAX);
    MODES(__float2int, (opaque(NAN)), 0, 0, 0, 0);
    MODES(__float2uint, (one * 3.5f), 4, 3, 4, 3);
    MODES(__float2uint, (one * -3.5f), 0, 0, 0, 0);
    MODES(__float2ll, (one * -3.5f), -4, -3, -3, -4);
    MODES(__float2ull, (one * 2.5f), 2, 2, 3, 2);
    ABOVE(__int2float, (opaque((1 << 25) + 1)), 0x1p25f, 4);
    ABOVE(__uint2float, (opaque((1U << 31) + 1)), 0x1p31f, 256);
    ABOVE(__ll2float, (opaque((1LL << 40) + 1)), 0x1p40f, 0x1p17f);
    ABOVE(__ull2float, (opaque((1ULL << 63) + 1)), 0x1p63f, 0x1p40f);
    MODES(__int2float, (opaque(-(1 << 25) - 3)), -0x1p25f - 4, -0x1p25f, -0x1p25f, -0x1p25f - 4);
    ABOVE(__fadd, (one, tiny), 1, step);
    MODES(__fsub, (tiny, one), -1, step / 2 - 1, step / 2 - 1, -1);
    ABOVE(__fmul, (one + step, 1 + step), 1 + 2 * step, step);
    MODES(__fmul, (one * FLT_MAX, 2), INFINITY, FLT_MAX, INFINITY, FLT_MAX);
    ABOVE(__fdiv, (one, 25), 0x1.47ae14p-5f, step / 32);
    ABOVE(__frcp, (one * 25), 0x1.47ae14p-5f, step / 32);
    ABOVE(__fsqrt, (one * 2), 0x1.6a09e6p0f, step);
    EXPECT(signbit(__fsub_rd(one, 1)) && !signbit(__fsub_ru(one, 1)));
    EXPECT(__fadd_rn(__fmul_rn(one + step, one - step), -1) == 0);
    EXPECT(__fmaf_rn(one + step, one - step, -1) == -step * step);
    EXPECT(__fmaf_ieee_rn(one + step, one - step, -1) == -step * step);
}

#ifdef HAS_DOUBLE
__device__ void rounded_doubles(int *out) {
    const double one = opaque(1.0), step = DBL_EPSILON, tiny = 0x1p-80;
    EXPECT(__double_as_longlong(one) == 0x3ffLL << 52 && __longlong_as_double(1LL << 62) == 2);
    EXPECT(__double2hiint(one) == 0x3ff00000 && __double2loint(one + step) == 1);
    EXPECT(__hiloint2double(0x3fefffff, opaque(-1)) == 1 - step / 2);
    MODES(__double2int, (one * -2.5), -2, -2, -2, -3);
    MODES(__double2uint, (one * 1e20), UINT_MAX, UINT_MAX, UINT_MAX, UINT_MAX);
    MODES(__double2ll, (one * -3.5), -4, -3, -3, -4);
    MODES(__double2ull, (one * 2.5), 2, 2, 3, 2);
    ABOVE(__double2float, (one + step), 1, FLT_EPSILON);
    ABOVE(__ll2double, (opaque((1LL << 60) + 1)), 0x1p60, 256);
    ABOVE(__ull2double, (opaque((1ULL << 63) + 1)), 0x1p63, 2048);
    EXPECT(__int2double_rn(opaque(-1)) == -1 && __uint2double_rn(opaque(UINT_MAX)) == 0x1p32 - 1);
    ABOVE(__dadd, (one, tiny), 1, step);
    MODES(__dsub, (tiny, one), -1, step / 2 - 1, step / 2 - 1, -1);
    ABOVE(__dmul, (one + step, 1 + step), 1 + 2 * step, step);
    ABOVE(__ddiv, (one, 3), 0x1.5555555555555p-2, step / 4);
    ABOVE(__drcp, (one * 3), 0x1.5555555555555p-2, step / 4);
    ABOVE(__dsqrt, (one * 3), 0x1.bb67ae8584caap0, step);
    EXPECT(__fma_rn(one + step, one - step, -1) == -step * step);
    EXPECT(__frsqrt_rn(opaque(2.0f)) == 0x1.6a09e6p-1f);
}
#endif

// `constant` has what the host wrote: 1, 2, 3, 4.
__device__ void memory(int *out, const int *constant) {
    __shared__ int shared;
    int own[2] = {};
    int *const spare = out + 32;
    EXPECT(__isGlobal(spare) && !__isShared(spare) && __isShared(&shared) && __isLocal(own));
    EXPECT(__ldg(constant) == 1 && __ldg((const unsigned *)constant + 1) == 2);
    EXPECT(__ldg((const int4 *)constant).w == 4 && __ldg((const char *)constant + 8) == 3);
    EXPECT(__float_as_int(__ldg((const float *)constant)) == 1);
    EXPECT(__float_as_int(__ldg((const float2 *)constant).y) == 2);
    EXPECT(__float_as_int(__ldg((const float4 *)constant).z) == 3);
#ifdef HAS_DOUBLE
    EXPECT(__double2hiint(__ldg((const double *)constant)) == 2);
#endif
    __stwb(spare, 5);
    __stcs(spare + 1, 6);
    __stcg((short *)(spare + 2), (short)7);
    __stwt((int2 *)(spare + 4), make_int2(8, 9));
    __threadfence_block();
    __threadfence();
    __threadfence_system();
    __nanosleep(1);
    asm volatile("" ::: "memory");
    EXPECT(__ldca(spare) == 5 && __ldcs(spare + 1) == 6 && __ldlu(spare + 2) == 7);
    EXPECT(__ldcg((int2 *)(spare + 4)).y == 9 && __ldcv((char *)(spare + 4)) == 8);
    EXPECT(memcpy(own, constant + 1, sizeof own) == own && own[0] == 2 && own[1] == 3);
    EXPECT(memset(spare, 1, 3) == spare && spare[0] == 0x10101);
}

// Each operation returns what the one before it left.
#define ATOMICS(scope, at)                                                                         \
    *at = 12;                                                                                      \
    EXPECT(atomicAdd##scope(at, 3) == 12 && atomicExch##scope(at, 9) == 15 &&                      \
           atomicMin##scope(at, 7) == 9 && atomicMax##scope(at, 14) == 7 &&                        \
           atomicAnd##scope(at, 7) == 14 && atomicOr##scope(at, 3) == 6 &&                         \
           atomicXor##scope(at, 9) == 7 && atomicCAS##scope(at, 1, 2) == 14 &&                     \
           atomicCAS##scope(at, 14, 2) == 14 && *at == 2)
#define COUNTERS(scope, at)                                                                        \
    EXPECT(atomicInc##scope(at, 3) == 2 && atomicInc##scope(at, 3) == 3 &&                         \
           atomicDec##scope(at, 5) == 0 && atomicDec##scope(at, 5) == 5 &&                         \
           atomicSub##scope(at, 3) == 4 && *at == 1)

__device__ void atomics(int *out, void *room) {
    ATOMICS(, (int *)room);
    ATOMICS(, (unsigned *)room);
    COUNTERS(, (unsigned *)room);
    ATOMICS(_block, (unsigned *)room);
    COUNTERS(_block, (unsigned *)room);
    ATOMICS(_system, (unsigned *)room);
    COUNTERS(_system, (unsigned *)room);
    unsigned short *const halves = (unsigned short *)room;
    EXPECT(atomicCAS(halves + 1, 0, 7) == 0 && atomicCAS(halves, 2, 9) == 1 &&
           *(volatile unsigned *)room == 0x70001);
    atomicExch((float *)room, 1.5f);
    EXPECT(atomicAdd((float *)room, 2) == 1.5f && atomicExch((float *)room, 0) == 3.5f);
#if defined(__CLCUDA_PARSER__) || __CUDA_ARCH__ >= 900
    atomicAdd((float4 *)(out + 48), make_float4(1, 2, 3, 4));
    EXPECT(atomicAdd((float2 *)(out + 50), make_float2(-3, -4)).y == 4 && !out[50]);
#endif
#ifdef HAS_ATOMIC_64
    ATOMICS(, (unsigned long long *)room);
    EXPECT(atomicMin((long long *)room, -1LL) == 2 && atomicMax((long long *)room, 0LL) == -1);
#ifdef HAS_DOUBLE
    EXPECT(atomicAdd((double *)room, 0.1) == 0 && atomicAdd((double *)room, 1) == 0.1);
#endif
#endif
}

__global__ void alone(int *out, const int *constant) {
    __shared__ long long room;
    vectors(out);
    integers(out);
    packed_integers(out);
    rounded_floats(out);
#ifdef HAS_DOUBLE
    rounded_doubles(out);
#endif
    memory(out, constant);
    atomics(out, out + 40);
    atomics(out, &room);
}
