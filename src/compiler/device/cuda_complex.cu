// <cuComplex.h>.
#pragma once

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// A quotient is taken with the divisor scaled to about 1, so that its square cannot overflow.
#define __CLCUDA_COMPLEX(Complex, T, f)                                                            \
    static __device__ Complex make_##Complex(T real, T imaginary)                                  \
        __CLCUDA_IS(make_##T##2(real, imaginary));                                                 \
    static __device__ T cuCreal##f(Complex a) __CLCUDA_IS(a.x);                                    \
    static __device__ T cuCimag##f(Complex a) __CLCUDA_IS(a.y);                                    \
    static __device__ T cuCabs##f(Complex a) __CLCUDA_IS(hypot(a.x, a.y));                         \
    static __device__ Complex cuConj##f(Complex a) __CLCUDA_IS(make_##Complex(a.x, -a.y));         \
    static __device__ Complex cuCadd##f(Complex a, Complex b)                                      \
        __CLCUDA_IS(make_##Complex(a.x + b.x, a.y + b.y));                                         \
    static __device__ Complex cuCsub##f(Complex a, Complex b)                                      \
        __CLCUDA_IS(make_##Complex(a.x - b.x, a.y - b.y));                                         \
    static __device__ Complex cuCmul##f(Complex a, Complex b)                                      \
        __CLCUDA_IS(make_##Complex(a.x *b.x - a.y * b.y, a.x * b.y + a.y * b.x));                  \
    static __device__ Complex cuCfma##f(Complex a, Complex b, Complex c)                           \
        __CLCUDA_IS(make_##Complex(a.x *b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x));      \
    static __device__ Complex cuCdiv##f(Complex a, Complex b) {                                    \
        const T scale = 1 / (fabs(b.x) + fabs(b.y));                                               \
        const Complex turn = make_##Complex(b.x * scale, -b.y * scale);                            \
        const Complex product = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), turn);         \
        const T shrink = 1 / (turn.x * turn.x + turn.y * turn.y);                                  \
        return make_##Complex(product.x * shrink, product.y * shrink);                             \
    }
__CLCUDA_COMPLEX(cuFloatComplex, float, f);
__CLCUDA_COMPLEX(cuDoubleComplex, double, );

static __device__ cuComplex make_cuComplex(float real, float imaginary)
    __CLCUDA_IS(make_float2(real, imaginary));
static __device__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a)
    __CLCUDA_IS(make_double2(a.x, a.y));
static __device__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a)
    __CLCUDA_IS(make_float2((float)a.x, (float)a.y));
