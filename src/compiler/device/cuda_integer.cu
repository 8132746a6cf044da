// The intrinsics of integers.

int __popc(unsigned x) __CLCUDA_IS(__opencl_popcount(x));
int __popcll(unsigned long long x) __CLCUDA_IS((int)__opencl_popcount(x));
int __clz(int x) __CLCUDA_IS(__opencl_clz(x));
int __clzll(long long x) __CLCUDA_IS((int)__opencl_clz(x));
int __ffs(int x) __CLCUDA_IS(32 - __clz(x & (0 - (unsigned)x)));
int __ffsll(long long x) __CLCUDA_IS(64 - __clzll(x & (0 - (unsigned long long)x)));

#ifdef __CLCUDA_PTX__
unsigned __brev(unsigned x) {
    unsigned reversed;
    asm("brev.b32 %0, %1;" : "=r"(reversed) : "r"(x));
    return reversed;
}
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned chosen;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(chosen) : "r"(low), "r"(high), "r"(selector & 0x7777));
    return chosen;
}
#else
unsigned __clcuda_reverse(unsigned x) {
    x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
    x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
    x = (x >> 8 & 0x00ff00ff) | (x & 0x00ff00ff) << 8;
    return x >> 16 | x << 16;
}
unsigned __clcuda_choose_bytes(unsigned long bytes, unsigned selector) {
    unsigned chosen = 0;
    for (int i = 0; i < 4; i++)
        chosen |= ((unsigned)(bytes >> 8 * (selector >> 4 * i & 7)) & 255) << 8 * i;
    return chosen;
}
unsigned __brev(unsigned x) __CLCUDA_OWN(__clcuda_reverse(x));
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
    __CLCUDA_OWN(__clcuda_choose_bytes(__opencl_upsample(high, low), selector));
#endif
unsigned long long __brevll(unsigned long long x)
    __CLCUDA_IS(__opencl_upsample(__brev((unsigned)x), __brev((unsigned)(x >> 32))));

unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by)
    __CLCUDA_IS((unsigned)(__opencl_upsample(high, low) << min(by, 32U) >> 32));
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by)
    __CLCUDA_IS((unsigned)(__opencl_upsample(high, low) >> min(by, 32U)));
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by)
    __CLCUDA_IS(__funnelshift_lc(low, high, by & 31));
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by)
    __CLCUDA_IS(__funnelshift_rc(low, high, by & 31));

// OpenCL's mul24 leaves open what the upper bits do. Here they are ignored.
unsigned __clcuda_extend24(unsigned x) __CLCUDA_IS((int)(x << 8) >> 8);
int __mul24(int x, int y) __CLCUDA_IS(__clcuda_extend24(x) * __clcuda_extend24(y));
unsigned __umul24(unsigned x, unsigned y) __CLCUDA_IS((x & 0xffffff) * (y & 0xffffff));
int __mulhi(int x, int y) __CLCUDA_IS(__opencl_mul_hi(x, y));
unsigned __umulhi(unsigned x, unsigned y) __CLCUDA_IS(__opencl_mul_hi(x, y));
long long __mul64hi(long long x, long long y) __CLCUDA_IS(__opencl_mul_hi(x, y));
unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
    __CLCUDA_IS(__opencl_mul_hi(x, y));
int __hadd(int x, int y) __CLCUDA_OWN(__opencl_hadd(x, y));
int __rhadd(int x, int y) __CLCUDA_OWN(__opencl_rhadd(x, y));
unsigned __uhadd(unsigned x, unsigned y) __CLCUDA_OWN(__opencl_hadd(x, y));
unsigned __urhadd(unsigned x, unsigned y) __CLCUDA_OWN(__opencl_rhadd(x, y));
unsigned __sad(int x, int y, unsigned sum) __CLCUDA_OWN(sum + (unsigned)max(x, y) - min(x, y));
unsigned __usad(unsigned x, unsigned y, unsigned sum) __CLCUDA_OWN(sum + max(x, y) - min(x, y));

// Lane `index` of a word that is made of Lanes.
template <class Lane>
int __clcuda_part(unsigned word, int index) __CLCUDA_IS((Lane)(word >> 8 * sizeof(Lane) * index));

// Adds the products of all of x's lanes with as many of y's.
template <class Left, class Right> unsigned __clcuda_dot(unsigned x, unsigned y, unsigned sum) {
    for (int i = 0; i < 4 / (int)sizeof(Left); i++)
        sum += __clcuda_part<Left>(x, i) * __clcuda_part<Right>(y, i);
    return sum;
}
template <class Bytes>
unsigned __clcuda_of_bytes(Bytes x)
    __CLCUDA_IS((x.x & 255U) | (x.y & 255U) << 8 | (x.z & 255U) << 16 | (x.w & 255U) << 24);
template <class Shorts>
unsigned __clcuda_of_shorts(Shorts x) __CLCUDA_IS((x.x & 0xffffU) | (x.y & 0xffffU) << 16);
#define __CLCUDA_DOTS(T, Byte, Short, Bytes, Shorts)                                               \
    T __dp4a(T x, T y, T sum) __CLCUDA_IS(__clcuda_dot<Byte, Byte>(x, y, sum));                    \
    T __dp2a_lo(T x, T y, T sum) __CLCUDA_IS(__clcuda_dot<Short, Byte>(x, y, sum));                \
    T __dp2a_hi(T x, T y, T sum) __CLCUDA_IS(__dp2a_lo(x, y >> 16, sum));                          \
    T __dp4a(Bytes x, Bytes y, T sum)                                                              \
        __CLCUDA_IS(__dp4a((T)__clcuda_of_bytes(x), (T)__clcuda_of_bytes(y), sum));                \
    T __dp2a_lo(Shorts x, Bytes y, T sum)                                                          \
        __CLCUDA_IS(__dp2a_lo((T)__clcuda_of_shorts(x), (T)__clcuda_of_bytes(y), sum));            \
    T __dp2a_hi(Shorts x, Bytes y, T sum)                                                          \
        __CLCUDA_IS(__dp2a_hi((T)__clcuda_of_shorts(x), (T)__clcuda_of_bytes(y), sum))
__CLCUDA_DOTS(int, signed char, short, char4, short2);
__CLCUDA_DOTS(unsigned, unsigned char, unsigned short, uchar4, ushort2);
