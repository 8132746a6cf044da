// Atomics, on global and shared memory.

#define __CLCUDA_ATOMIC(name, T, builtin) T name(T *address, T x) __CLCUDA_IS(builtin(address, x))
#define __CLCUDA_ATOMICS(T, prefix)                                                                \
    __CLCUDA_ATOMIC(atomicAdd, T, prefix##add);                                                    \
    __CLCUDA_ATOMIC(atomicSub, T, prefix##sub);                                                    \
    __CLCUDA_ATOMIC(atomicExch, T, prefix##xchg);                                                  \
    __CLCUDA_ATOMIC(atomicMin, T, prefix##min);                                                    \
    __CLCUDA_ATOMIC(atomicMax, T, prefix##max);                                                    \
    __CLCUDA_ATOMIC(atomicAnd, T, prefix##and);                                                    \
    __CLCUDA_ATOMIC(atomicOr, T, prefix## or);                                                     \
    __CLCUDA_ATOMIC(atomicXor, T, prefix## xor);                                                   \
    T atomicCAS(T *address, T expected, T x) __CLCUDA_IS(prefix##cmpxchg(address, expected, x))
__CLCUDA_ATOMICS(int, __opencl_atomic_);
__CLCUDA_ATOMICS(unsigned, __opencl_atomic_);
#ifdef __CLCUDA_ATOMIC64__
__CLCUDA_ATOMICS(long long, __opencl_atom_);
__CLCUDA_ATOMICS(unsigned long long, __opencl_atom_);
#endif
__CLCUDA_ATOMIC(atomicExch, float, __opencl_atomic_xchg);

// The body of an update of the Bits at `word`, from `old` to `updated`. Checks would report a plain
// read of a bad address beside the update, so with them the first guess is zero.
#ifdef __CLCUDA_CHECKED__
#define __CLCUDA_GUESS(word) 0
#else
#define __CLCUDA_GUESS(word) *word
#endif
#define __CLCUDA_UPDATE(Bits, word, updated, result)                                               \
    for (Bits old = __CLCUDA_GUESS((volatile Bits *)word);;) {                                     \
        const Bits found = atomicCAS((Bits *)word, old, (Bits)(updated));                          \
        if (found == old)                                                                          \
            return result;                                                                         \
        old = found;                                                                               \
    }

// What OpenCL has no builtin for. Assembly would escape the checks.
#if defined(__CLCUDA_VENDOR__)
#define __CLCUDA_HARD(name, T, instruction, kind, Bits, updated, result) T name(T *address, T x)
#elif defined(__CLCUDA_PTX__) && !defined(__CLCUDA_CHECKED__)
#define __CLCUDA_ATOM(text, kind)                                                                  \
    asm volatile(text " %0, [%1], %2;" : "=" kind(old) : "l"((size_t)address), kind(x) : "memory")
#define __CLCUDA_HARD(name, T, instruction, kind, Bits, updated, result)                           \
    T name(T *address, T x) {                                                                      \
        T old;                                                                                     \
        if (__isShared(address))                                                                   \
            __CLCUDA_ATOM("atom.shared." instruction, kind);                                       \
        else                                                                                       \
            __CLCUDA_ATOM("atom.global." instruction, kind);                                       \
        return old;                                                                                \
    }
#else
#define __CLCUDA_HARD(name, T, instruction, kind, Bits, updated, result)                           \
    T name(T *address, T x) {                                                                      \
        __CLCUDA_UPDATE(Bits, address, updated, result)                                            \
    }
#endif
__CLCUDA_HARD(atomicInc, unsigned, "inc.u32", "r", unsigned, old >= x ? 0 : old + 1, old);
__CLCUDA_HARD(atomicDec, unsigned, "dec.u32", "r", unsigned, old == 0 || old > x ? x : old - 1,
              old);
__CLCUDA_HARD(atomicAdd, float, "add.f32", "f", unsigned, __float_as_uint(__uint_as_float(old) + x),
              __uint_as_float(old));
#ifdef __CLCUDA_ATOMIC64__
__CLCUDA_HARD(atomicAdd, double, "add.f64", "d", long long,
              __double_as_longlong(__longlong_as_double(old) + x), __longlong_as_double(old));
#endif

// Each lane is an update of its own, on NVIDIA's GPUs too.
float2 atomicAdd(float2 *address, float2 x)
    __CLCUDA_IS(make_float2(atomicAdd(&address->x, x.x), atomicAdd(&address->y, x.y)));
float4 atomicAdd(float4 *address, float4 x)
    __CLCUDA_IS(make_float4(atomicAdd(&address->x, x.x), atomicAdd(&address->y, x.y),
                            atomicAdd(&address->z, x.z), atomicAdd(&address->w, x.w)));

// Through the word that holds it.
unsigned short __clcuda_swap_short(unsigned short *address, unsigned short expected,
                                   unsigned short x) {
    const unsigned shift = ((size_t)address & 2) * 8;
    unsigned short *const word = address - shift / 16;
    __CLCUDA_UPDATE(
        unsigned, word,
        (unsigned short)(old >> shift) == expected ? old ^ (unsigned)(expected ^ x) << shift : old,
        old >> shift)
}
unsigned short atomicCAS(unsigned short *address, unsigned short expected, unsigned short x)
    __CLCUDA_NVIDIAS(__clcuda_swap_short(address, expected, x));

// The device's scope serves for a block. An OpenCL device shares no memory with the host while it
// runs.
#define __CLCUDA_SCOPES(name, body)                                                                \
    template <class T, class Value>                                                                \
    T name##_block(T *address, Value x) __CLCUDA_IS(name(address, (T)x));                          \
    template <class T, class Value> T name##_system(T *address, Value x) body(name(address, (T)x))
__CLCUDA_SCOPES(atomicAdd, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicSub, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicExch, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicMin, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicMax, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicAnd, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicOr, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicXor, __CLCUDA_OWN);
__CLCUDA_SCOPES(atomicInc, __CLCUDA_NVIDIAS);
__CLCUDA_SCOPES(atomicDec, __CLCUDA_NVIDIAS);
template <class T, class Expected, class Value>
T atomicCAS_block(T *address, Expected expected, Value x)
    __CLCUDA_IS(atomicCAS(address, (T)expected, (T)x));
template <class T, class Expected, class Value>
T atomicCAS_system(T *address, Expected expected, Value x)
    __CLCUDA_OWN(atomicCAS(address, (T)expected, (T)x));
