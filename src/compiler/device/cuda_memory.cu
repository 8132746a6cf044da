// Loads and stores with hints, fences, copies, and the ways in which a kernel gives up.

unsigned __isGlobal(const void *address) __CLCUDA_IS(__opencl_to_global(address) != 0);
unsigned __isShared(const void *address) __CLCUDA_IS(__opencl_to_local(address) != 0);
unsigned __isLocal(const void *address) __CLCUDA_IS(__opencl_to_private(address) != 0);

template <class T> T __ldg(const T *address) __CLCUDA_IS(*address);
template <class T> T __ldca(const T *address) __CLCUDA_IS(*address);
template <class T> T __ldcs(const T *address) __CLCUDA_IS(*address);
template <class T> T __ldlu(const T *address) __CLCUDA_IS(*address);
template <class T, class Value> void __stwb(T *address, Value x) __CLCUDA_IS((void)(*address = x));
template <class T, class Value> void __stcs(T *address, Value x) __CLCUDA_IS((void)(*address = x));

// These go past the cache that other blocks do not share, a word at a time if they can.
template <class Word>
void __clcuda_copy_volatile(volatile void *to, const volatile void *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(Word); i++)
        ((volatile Word *)to)[i] = ((const volatile Word *)from)[i];
}
template <class T> void __clcuda_copy_fresh(T *to, const T *from) {
    if (alignof(T) >= 8)
        __clcuda_copy_volatile<long>(to, from, sizeof(T));
    else if (alignof(T) == 4)
        __clcuda_copy_volatile<int>(to, from, sizeof(T));
    else if (alignof(T) == 2)
        __clcuda_copy_volatile<short>(to, from, sizeof(T));
    else
        __clcuda_copy_volatile<char>(to, from, sizeof(T));
}
template <class T> T __ldcv(const T *address) {
    T value;
    __clcuda_copy_fresh(&value, address);
    return value;
}
template <class T, class Value> void __stwt(T *address, Value x) {
    const T value = x;
    __clcuda_copy_fresh(address, &value);
}
template <class T> T __ldcg(const T *address) __CLCUDA_IS(__ldcv(address));
template <class T, class Value> void __stcg(T *address, Value x) __CLCUDA_IS(__stwt(address, x));

#if defined(__CLCUDA_PTX__) && !defined(__CLCUDA_CHECKED__)
// That the memory is read-only lets these move past stores.
#define __CLCUDA_READ_ONLY(T, text, ...)                                                           \
    T __ldg(const T *address) {                                                                    \
        if (!__isGlobal(address))                                                                  \
            return *address;                                                                       \
        T value;                                                                                   \
        asm("ld.global.nc." text:__VA_ARGS__ : "l"((size_t)address));                              \
        return value;                                                                              \
    }
__CLCUDA_READ_ONLY(int, "s32 %0, [%1];", "=r"(value));
__CLCUDA_READ_ONLY(unsigned, "u32 %0, [%1];", "=r"(value));
__CLCUDA_READ_ONLY(float, "f32 %0, [%1];", "=f"(value));
__CLCUDA_READ_ONLY(double, "f64 %0, [%1];", "=d"(value));
__CLCUDA_READ_ONLY(float2, "v2.f32 {%0, %1}, [%2];", "=f"(value.x), "=f"(value.y));
__CLCUDA_READ_ONLY(float4, "v4.f32 {%0, %1, %2, %3}, [%4];", "=f"(value.x), "=f"(value.y),
                   "=f"(value.z), "=f"(value.w));
#endif

void __threadfence_block() __CLCUDA_OWN(__opencl_mem_fence(3)); // local and global memory
#ifdef __CLCUDA_PTX__ // there mem_fence orders only within a group
void __threadfence() {
    asm volatile("membar.gl;" : : : "memory");
}
#else
void __threadfence() __CLCUDA_OWN(__threadfence_block());
#endif
void __threadfence_system() __CLCUDA_OWN(__threadfence());
void __nanosleep(unsigned) {} // it may last no time at all

void *memcpy(void *to, const void *from, size_t bytes) {
#ifdef __CLCUDA_VENDOR__
    __builtin_memcpy(to, from, bytes);
#else
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = ((const char *)from)[i];
#endif
    return to;
}

void *memset(void *to, int value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = (char)value;
    return to;
}

// OpenCL cannot stop a kernel. With checks these are faults, and otherwise they print and go on.
#ifdef __CLCUDA_CHECKED__
#define __CLCUDA_REQUIRE(condition, text) __opencl___clcuda_assert(!!(condition), text)
#define __trap() __opencl___clcuda_assert(false, "__trap()")
#else
#define __CLCUDA_REQUIRE(condition, text)                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (void)printf("%s:%d: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",   \
                        __FILE__, __LINE__, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x,       \
                        threadIdx.y, threadIdx.z, text))
#define __trap() __CLCUDA_REQUIRE(false, "__trap()")
#endif

// NDEBUG may be defined later, so each use asks. Only if it is no macro does its name get through.
#define __CLCUDA_IGNORE(...) ((void)0)
#define __CLCUDA_WITH_NDEBUG , __CLCUDA_REQUIRE
#define __CLCUDA_SECOND(first, second, ...) second
#define __CLCUDA_CHOOSE(...) __CLCUDA_SECOND(__VA_ARGS__, __CLCUDA_IGNORE, )
#define __CLCUDA_WITH(flag) __CLCUDA_CHOOSE(__CLCUDA_WITH_##flag)
#define __CLCUDA_ASSERTION(flag) __CLCUDA_WITH(flag)
#define assert(...) __CLCUDA_ASSERTION(NDEBUG)((__VA_ARGS__), #__VA_ARGS__)
