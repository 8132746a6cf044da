// The intrinsics that take a word as four bytes or two shorts.

enum __clcuda_packing { __CLCUDA_WRAP, __CLCUDA_CLAMP, __CLCUDA_SUM };

template <class Lane, class Operation>
unsigned __clcuda_pack(unsigned x, unsigned y, __clcuda_packing packing) {
    const int bits = 8 * sizeof(Lane), all = (1 << bits) - 1, least = (Lane)-1 < 0 ? ~all / 2 : 0;
    unsigned result = 0;
    for (int i = 0; i < 32 / bits; i++) {
        int lane = Operation::of(__clcuda_part<Lane>(x, i), __clcuda_part<Lane>(y, i));
        if (packing == __CLCUDA_CLAMP)
            lane = min(max(lane, least), least + all);
        result += packing == __CLCUDA_SUM ? lane : (unsigned)(lane & all) << bits * i;
    }
    return result;
}

// `value` is of the lanes a and b, as ints.
#define __CLCUDA_PACKED(name, sign, packing, value)                                                \
    struct __clcuda_v##name {                                                                      \
        static int of(int a, int b) __CLCUDA_IS(value);                                            \
    };                                                                                             \
    unsigned __v##name##2(unsigned x, unsigned y)__CLCUDA_IS(                                      \
        __clcuda_pack<sign short, __clcuda_v##name>(x, y, packing));                               \
    unsigned __v##name##4(unsigned x, unsigned y)__CLCUDA_IS(                                      \
        __clcuda_pack<sign char, __clcuda_v##name>(x, y, packing));
#define __CLCUDA_SIGNS(name, packing, value)                                                       \
    __CLCUDA_PACKED(name##s, signed, packing, value)                                               \
    __CLCUDA_PACKED(name##u, unsigned, packing, value)

__CLCUDA_PACKED(add, unsigned, __CLCUDA_WRAP, a + b);
__CLCUDA_PACKED(sub, unsigned, __CLCUDA_WRAP, a - b);
__CLCUDA_PACKED(addss, signed, __CLCUDA_CLAMP, a + b);
__CLCUDA_PACKED(subss, signed, __CLCUDA_CLAMP, a - b);
__CLCUDA_PACKED(addus, unsigned, __CLCUDA_CLAMP, a + b);
__CLCUDA_PACKED(subus, unsigned, __CLCUDA_CLAMP, a - b);
__CLCUDA_PACKED(haddu, unsigned, __CLCUDA_WRAP, (a + b) / 2);
__CLCUDA_SIGNS(avg, __CLCUDA_WRAP, (a + b + (a + b >= 0)) >> 1);
__CLCUDA_SIGNS(min, __CLCUDA_WRAP, min(a, b));
__CLCUDA_SIGNS(max, __CLCUDA_WRAP, max(a, b));
__CLCUDA_SIGNS(absdiff, __CLCUDA_WRAP, abs(a - b));
__CLCUDA_SIGNS(sad, __CLCUDA_SUM, abs(a - b));

#define __CLCUDA_TESTS(prefix, truth)                                                              \
    __CLCUDA_PACKED(prefix##eq, unsigned, __CLCUDA_WRAP, a == b ? truth : 0)                       \
    __CLCUDA_PACKED(prefix##ne, unsigned, __CLCUDA_WRAP, a != b ? truth : 0)                       \
    __CLCUDA_SIGNS(prefix##lt, __CLCUDA_WRAP, a < b ? truth : 0)                                   \
    __CLCUDA_SIGNS(prefix##le, __CLCUDA_WRAP, a <= b ? truth : 0)                                  \
    __CLCUDA_SIGNS(prefix##gt, __CLCUDA_WRAP, a > b ? truth : 0)                                   \
    __CLCUDA_SIGNS(prefix##ge, __CLCUDA_WRAP, a >= b ? truth : 0)
__CLCUDA_TESTS(cmp, -1);
__CLCUDA_TESTS(set, 1);

#define __CLCUDA_OF_ONE_WORD(lanes)                                                                \
    unsigned __vneg##lanes(unsigned x) __CLCUDA_IS(__vsub##lanes(0, x));                           \
    unsigned __vnegss##lanes(unsigned x) __CLCUDA_IS(__vsubss##lanes(0, x));                       \
    unsigned __vabs##lanes(unsigned x) __CLCUDA_IS(__vabsdiffs##lanes(x, 0));                      \
    unsigned __vabsss##lanes(unsigned x) __CLCUDA_IS(__vmaxs##lanes(x, __vnegss##lanes(x)))
__CLCUDA_OF_ONE_WORD(2);
__CLCUDA_OF_ONE_WORD(4);
