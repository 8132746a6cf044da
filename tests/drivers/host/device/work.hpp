// Qualifiers, positions, barriers and atomics, as both vendors spell them.
#pragma once

#include "entry.hpp"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static __attribute__((section(".bss.local.1"))) // one group runs at a time
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...) // compile.py reads them from the PTX

#define threadIdx (executor::self->local_id)
#define blockIdx (executor::self->group_id)
#define blockDim (executor::self->group_size)
#define gridDim (executor::self->groups)
constexpr int warpSize = EXECUTOR_LANES;

using size_t = decltype(sizeof 0);

extern "C" int printf(const char *format, ...);
extern "C" void *memcpy(void *to, const void *from, size_t bytes);
extern "C" void *memset(void *to, int value, size_t bytes);

inline void __syncthreads() {
    executor::self->barrier();
}

// One work-item runs at a time, so memory has one order, and any update is atomic.
inline void __threadfence() {}
inline void __threadfence_block() {}

namespace executor {
template <class T> struct exactly { using type = T; };
} // namespace executor

#define EXECUTOR_ATOMIC(name, updated)                                                             \
    template <class T> T name(T *address, typename executor::exactly<T>::type value) {             \
        const T old = *address;                                                                    \
        *address = (updated);                                                                      \
        return old;                                                                                \
    }
EXECUTOR_ATOMIC(atomicAdd, old + value)
EXECUTOR_ATOMIC(atomicAnd, (old & value))
EXECUTOR_ATOMIC(atomicOr, old | value)
EXECUTOR_ATOMIC(atomicXor, old ^ value)
EXECUTOR_ATOMIC(atomicExch, value)
EXECUTOR_ATOMIC(atomicMin, value < old ? value : old)
EXECUTOR_ATOMIC(atomicMax, value > old ? value : old)

template <class T>
T atomicCAS(T *address, typename executor::exactly<T>::type expected,
            typename executor::exactly<T>::type value) {
    return *address == expected ? atomicExch(address, value) : *address;
}
