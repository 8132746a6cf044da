#include "check.cl"

static int next(int *counter) { return (*counter)++; }

TEST(literals) {
    const int2 pair = (int2)(one, 2);
    SAME((int4)(pair, pair.yx), (int4)(1, 2, 2, 1));
    SAME((int8)(0, (int3)(pair, 3), (int4)(9)).s0347, (int4)(0, 3, 9, 9));
    SAME((float4)one, (float4)((float)one, 1, 1, 1));
    SAME((float2)((float)one), 1.0f);
    const float4 braced = {1, 2, 3, 4};
    CHECK(braced.w == 4 && (int4)(5, 6, 7, 8).z == 7);
    int counter = 0;
    const int16 wide = next(&counter);
    CHECK(counter == 1 && wide.sF == 0);
}

TEST(swizzles) {
    int4 v = (int4)(1, 2, 3, 4) * one;
    SAME(v.wzyx, (int4)(4, 3, 2, 1));
    SAME(v.xxy, (int3)(1, 1, 2));
    SAME(v.hi + v.lo + v.even * v.odd, (int2)(6, 18));
    v.xw = v.wx;
    SAME(v, (int4)(4, 2, 3, 1));
    v.yz += (int2)(10, 20);
    v.wzyx.lo.y = 7;
    v.odd.yx *= 2;
    v.x++;
    SAME(v, (int4)(5, 24, 7, 2));
    SAME(v.xy++, (int2)(5, 24));
    SAME(++v, (int4)(7, 26, 8, 3));
    int16 w = 0;
    w.hi.hi.s03 = 9;
    w.sAb = (int2)(1, 2);
    SAME(w.s89abcdef, (int8)(0, 0, 1, 2, 9, 0, 0, 9));
    int2 list[2] = {(int2)(1), (int2)(2)};
    int index = 0;
    list[next(&index)].yx -= (int2)(1, 2);
    CHECK(index == 1 && list[0].x == -1 && list[0].y == 0);
}

TEST(operators) {
    const float4 f = (float4)(1, 2, NAN, -4) * one;
    SAME(f > 1.5f, (int4)(0, -1, 0, 0));
    SAME(f != f, (int4)(0, 0, -1, 0));
    CHECK(sizeof((char4)(1) < (char4)(2)) == 4 && sizeof((long2)(1) == 1) == 16);
    const uchar4 u = (uchar4)(200, 100, 1, 0) * (uchar)one;
    SAME(u + u, (uchar4)(144, 200, 2, 0));
    SAME(u << (uchar4)(9), (uchar4)(144, 200, 2, 0));
    SAME(!u, (char4)(0, 0, 0, -1));
    SAME(u && u.wzyx, (char4)(0, -1, -1, 0));
    SAME(~u, (uchar4)(55, 155, 254, 255));
    SAME(-(int2)(one, -2) % 2, (int2)(-1, 0));
    SAME((int4)(-one, 1, 0, INT_MIN) ? (float4)(1) : (float4)(2), (float4)(1, 2, 2, 1));
    SAME(f.xy < 2 ? f.xy : 0.0f, (float2)(1, 0));
    SAME(one ? f.xy : f.zw, (float2)(1, 2));
}

TEST(memory) {
    volatile local float4 shared;
    local float plain[12];
    shared = (float4)(1, 2, 3, 4);
    shared.xy += shared.zw;
    const float4 copy = shared;
    SAME(copy, (float4)(4, 6, 3, 4));
    for (int i = 0; i < 12; i++)
        plain[i] = i;
    vstore3(copy.xyz, one, plain);
    SAME(vload4(one, plain + one), (float4)(3, 6, 7, 8));
    SAME(vload3(one, plain), (float3)(4, 6, 3));
}
