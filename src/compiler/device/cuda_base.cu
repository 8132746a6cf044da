// What CUDA C has on every device with no #include: macros, and the basic and vector types.
#define __cplusplus 201703L
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define NULL 0

typedef unsigned long size_t;
typedef long ptrdiff_t;

// Vectors of two and four lanes are aligned to their size, but to 16 bytes at most.
#define __CLCUDA_VECTORS(name, lane, align2, align4)                                               \
    struct name##1 {                                                                               \
        lane x;                                                                                    \
    };                                                                                             \
    struct __align__(align2) name##2 {                                                             \
        lane x, y;                                                                                 \
    };                                                                                             \
    struct name##3 {                                                                               \
        lane x, y, z;                                                                              \
    };                                                                                             \
    struct __align__(align4) name##4 {                                                             \
        lane x, y, z, w;                                                                           \
    };                                                                                             \
    name##1 make_##name##1(lane x) {                                                               \
        name##1 made = {x};                                                                        \
        return made;                                                                               \
    }                                                                                              \
    name##2 make_##name##2(lane x, lane y) {                                                       \
        name##2 made = {x, y};                                                                     \
        return made;                                                                               \
    }                                                                                              \
    name##3 make_##name##3(lane x, lane y, lane z) {                                               \
        name##3 made = {x, y, z};                                                                  \
        return made;                                                                               \
    }                                                                                              \
    name##4 make_##name##4(lane x, lane y, lane z, lane w) {                                       \
        name##4 made = {x, y, z, w};                                                               \
        return made;                                                                               \
    }
__CLCUDA_VECTORS(char, signed char, 2, 4)
__CLCUDA_VECTORS(uchar, unsigned char, 2, 4)
__CLCUDA_VECTORS(short, short, 4, 8)
__CLCUDA_VECTORS(ushort, unsigned short, 4, 8)
__CLCUDA_VECTORS(int, int, 8, 16)
__CLCUDA_VECTORS(uint, unsigned, 8, 16)
__CLCUDA_VECTORS(long, long, 16, 16)
__CLCUDA_VECTORS(ulong, unsigned long, 16, 16)
__CLCUDA_VECTORS(longlong, long long, 16, 16)
__CLCUDA_VECTORS(ulonglong, unsigned long long, 16, 16)
__CLCUDA_VECTORS(float, float, 8, 16)
__CLCUDA_VECTORS(double, double, 16, 16)
#undef __CLCUDA_VECTORS

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    operator uint3() const {
        return make_uint3(x, y, z);
    }
};
