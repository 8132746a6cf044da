// Reaching objects in ways that C++ has no words for.

template <class T> CL_FUNCTION void cl_clear(T *object) {
    typedef typename cl_word<alignof(T) < 4 ? alignof(T) : 4>::type word;
    for (ulong i = 0; i < sizeof(T) / sizeof(word); i++)
        ((word *)object)[i] = 0;
}

template <class T, int Alignment = alignof(T)> struct cl_words {
    typedef typename cl_word<(Alignment < 8 ? Alignment : 8)>::type word;
    static constexpr int count = sizeof(T) / sizeof(word);
    word at[count];
};

template <int Alignment, class T> CL_FUNCTION T cl_load_volatile(volatile T *from) {
    cl_words<T, Alignment> words;
    for (int i = 0; i < words.count; i++)
        words.at[i] = ((volatile typename cl_words<T, Alignment>::word *)from)[i];
    return cl_as<T>(words);
}

template <int Alignment, class T> CL_FUNCTION T cl_store_volatile(volatile T *to, T value) {
    const cl_words<T, Alignment> words = cl_as<cl_words<T, Alignment>>(value);
    for (int i = 0; i < words.count; i++)
        ((volatile typename cl_words<T, Alignment>::word *)to)[i] = words.at[i];
    return value;
}

template <class T, int Alignment> struct alignas(Alignment) cl_bytes { uchar at[sizeof(T)]; };

template <int Alignment, class T> CL_FUNCTION T cl_load_loose(T *from) {
    return cl_as<T>(*(cl_bytes<T, Alignment> *)from);
}

template <int Alignment, class T> CL_FUNCTION T cl_store_loose(T *to, T value) {
    *(cl_bytes<T, Alignment> *)to = cl_as<cl_bytes<T, Alignment>>(value);
    return value;
}

// The address of a volatile __local object, for one access. AMD's compiler infers the address space
// of every other access, and would reach this one through the slower flat addressing.
template <class T> CL_FUNCTION auto cl_in_local(T *address) {
#ifdef __AMDGCN__
    return (__attribute__((address_space(3))) T *)address;
#else
    return address;
#endif
}

// For assembly: an address in local memory, where all other pointers are generic.
template <class T> CL_FUNCTION auto cl_local_address(T *address) {
#ifdef __AMDGCN__
    return cl_in_local(address);
#else
    return ulong(__cvta_generic_to_shared((const void *)address));
#endif
}
