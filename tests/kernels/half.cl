// What half_test.c's tables leave out of cl_khr_fp16.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "check.cl"

constant half4 weights = (half4)(0.5h, -1, 2.0f, HALF_MAX);
constant half2 threes = 3;

static void check_arithmetic(global int *out, half one) {
    // The product lies on a tie, and the sum is too near it for a float.
    const half a = 1025 * one, b = 1.5h, least = 0x1p-24h;
    CHECK(a * b == 1538 && fma(a, b, -least) == 1537);
    SAME(fma((half2)a, (half2)b, (half2)(-least, least)), (half2)(1537, 1538));

    // A product and a sum round once, in whatever order they are written.
    CHECK(a * b - 1024 == 513.5h && -1024 + a * b == 513.5h && 1024 - a * b == -513.5h);
    SAME((half2)(a, -a) * b + (half2)(-1024, 1024), (half2)(513.5h, -513.5h));
    volatile half2 sums[2] = {1024, -1024};
    int next = 0;
    SAME(sums[next++] -= (half2)a * b, (half2)-513.5h);
    sums[next++].y += a * b;
    sums[0].yx += (half2)(1, 2) * one;
    CHECK(next == 2 && all((half4)(sums[0], sums[1]) == (half4)(-511.5h, -512.5h, -1024, 513.5h)));
    int whole = 1;
    whole += b * b;
    CHECK(whole == 3 && 0.5f + a * b == 1538.5f);
    SAME(mad((half3)(1, 2, 3), (half3)(2 * one), (half3)1), (half3)(3, 5, 7));

    half16 many = (half16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * one;
    many.odd -= many.even;
    many++;
    SAME(many, (half16)(1, 2, 3, 2, 5, 2, 7, 2, 9, 2, 11, 2, 13, 2, 15, 2));
    SAME(weights * one / 2, (half4)(0.25h, -0.5h, 1, 32752));
    SAME(threes * one, (half2)3);
    half counter = 2047 * one;
    CHECK(++counter == 2048 && ++counter == 2048 && counter-- == 2048 && counter == 2047);
    CHECK(sizeof(one + 1) == 2 && sizeof(one + 1.0f) == 4 && sizeof(half3) == 8);
    CHECK(one + HALF_EPSILON > 1 && as_ushort(HALF_MIN) == 0x400 && M_PI_H == 3.140625h);
}

static void check_functions(global int *out, half one) {
    const half4 v = (half4)(1, -2, 3, -4) * one;
    SAME(min(v, 0.5h), (half4)(0.5h, -2, 0.5h, -4));
    SAME(max(v, v.wzyx), (half4)(1, 3, 3, 1));
    SAME(mix(v, (half4)5, 0.25h), (half4)(2, -0.25h, 3.5h, -1.75h));
    SAME(step(one, v), (half4)(1, 0, 1, 0));
    SAME(smoothstep(0.0h, 2.0h, v), (half4)(0.5h, 0, 1, 0));
    SAME(sign(v), (half4)(1, -1, 1, -1));
    SAME(maxmag(v, (half4)2.5h), (half4)(2.5h, 2.5h, 3, -4));
    SAME(minmag(v, (half4)2.5h), (half4)(1, -2, 2.5h, 2.5h));
    SAME(powr(fabs(v), (half4)2), (half4)(1, 4, 9, 16));
    SAME(exp2(v), (half4)(2, 0.25h, 8, 0.0625h));
    int4 whole;
    SAME(remquo(v * 5, (half4)7, &whole), (half4)(-2, -3, 1, 1));
    SAME(whole, (int4)(1, -1, 2, -3));
    CHECK(lgamma_r(v / 4, &whole).y == 1.265625h && lgamma(2 * one) == 0);
    SAME(whole.xyz, (int3)(1, -1, 1));

    CHECK(dot(v, v) == 30 && length(v.zw * 1000) == 5000 && distance(v.x, v.w) == 5);
    SAME(normalize(v.zw * 0x1p-20h), (half2)(0.6h, -0.8h));
    SAME(cross(v.xyz, v.yzw), (half3)(-1, -2, -1));
    SAME(cross(v, v.yzwx), (half4)(-1, -2, -1, 0));

    const half2 odd = (half2)(nan((ushort)one), HALF_MAX * 2 * one);
    CHECK(sizeof(nan((ushort4)0)) == 8 && sizeof(nan(0U)) == 4 && all(isnan(nan((ushort2)0))));
    SAME(isinf(odd), (short2)(0, -1));
    SAME(isfinite((half4)(odd, v.lo)), (short4)(0, 0, -1, -1));
    SAME(isordered(odd, v.lo), (short2)(0, -1));
    SAME(isnotequal(odd, odd), (short2)(-1, 0));
    SAME(isless(v, (half4)1), (short4)(0, -1, 0, -1));
    CHECK(isunordered(odd.x, one) == 1 && isgreater(odd.y, one) == 1);

    SAME(select(v, -v, (short4)(0, -1, 1, -32768)), (half4)(1, 2, 3, 4));
    CHECK(select(one, v.y, (ushort)1) == -2);
    SAME(bitselect(v, (half4)-1, (half4)-0.0h), (half4)(-1, -2, -3, -4));
    SAME(shuffle(v, (ushort2)(3, 4)), (half2)(-4, 1));
    SAME(shuffle2(v, -v, (ushort2)(7, 2)), (half2)(4, 3));

    SAME(convert_half2_rtp((int2)(2049, -2049) * (int)one), (half2)(2050, -2048));
    SAME(convert_half2_rtz((ulong2)(ULONG_MAX, 4099) * (int)one), (half2)(HALF_MAX, 4096));
    SAME(convert_char4_sat_rtn(v * 50.25h), (char4)(50, -101, 127, -128));
    SAME(convert_double2(v.hi), (double2)(3, -4));
}

TEST(builtins) {
    check_arithmetic(out, one);
    check_functions(out, one);

    local half row[8];
    vstore4(weights * (half)one, 1, row);
    vstore3((half3)(7, 8, 9), 0, row + 1);
    SAME(vload2(1, row + 1), (half2)(9, 0.5h));
    CHECK(vload_half(5, row) == -1);
    global half *spare = (global half *)(out + 2);
    event_t copy = async_work_group_strided_copy(spare, row + 1, 2, 2, 0);
    wait_group_events(1, &copy);
    copy = async_work_group_copy(row, spare + 2, 1, 0);
    wait_group_events(1, &copy);
    CHECK(spare[0] == 7 && spare[1] == 0 && row[0] == 8);
}
