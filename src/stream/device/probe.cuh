// Has the compiler describe a kernel's parameters, typedefs resolved, as data in its output:
// one word for the count plus one, then one for each parameter. probe.c reads them.
#if __cplusplus < 201103L
#error "kernels need C++11 or later: leave out -std=c++03"
#else
namespace clcuda_probe {

enum : unsigned { ENUM = 1, POINTER = 0x40, CONSTANT = 0x80 };

template <class T> struct named {
    enum : unsigned { code = __is_enum(T) ? ENUM : 0U };
};
template <> struct named<void> {
    enum : unsigned { code = 2 };
};
template <> struct named<bool> {
    enum : unsigned { code = 3 };
};
template <> struct named<char> {
    enum : unsigned { code = 4 };
};
template <> struct named<signed char> {
    enum : unsigned { code = 5 };
};
template <> struct named<unsigned char> {
    enum : unsigned { code = 6 };
};
template <> struct named<short> {
    enum : unsigned { code = 7 };
};
template <> struct named<unsigned short> {
    enum : unsigned { code = 8 };
};
template <> struct named<int> {
    enum : unsigned { code = 9 };
};
template <> struct named<unsigned> {
    enum : unsigned { code = 10 };
};
template <> struct named<long> {
    enum : unsigned { code = 11 };
};
template <> struct named<unsigned long> {
    enum : unsigned { code = 12 };
};
template <> struct named<long long> {
    enum : unsigned { code = 13 };
};
template <> struct named<unsigned long long> {
    enum : unsigned { code = 14 };
};
template <> struct named<float> {
    enum : unsigned { code = 15 };
};
template <> struct named<double> {
    enum : unsigned { code = 16 };
};

template <class T> struct parameter : named<T> {};
template <class T> struct parameter<T *> {
    enum : unsigned { code = POINTER | unsigned(named<T>::code) };
};
template <class T> struct parameter<const T *> {
    enum : unsigned { code = POINTER | CONSTANT | unsigned(named<T>::code) };
};

// A value's size, and for a pointer the alignment of what it points to, or 0 if that is incomplete.
template <class T, class = void> struct aligned {
    enum : unsigned { bytes = 0 };
};
template <> struct aligned<void> {
    enum : unsigned { bytes = 1 };
};
template <class T> struct aligned<T, decltype(void(sizeof(T)))> {
    enum : unsigned { bytes = alignof(T) };
};
template <class T> struct measured {
    enum : unsigned { bytes = sizeof(T) };
};
template <class T> struct measured<T *> : aligned<T> {};
template <class T> struct measured<const T *> : aligned<T> {};

template <class... T> struct signature {
    unsigned words[1 + sizeof...(T)] = {
        1 + sizeof...(T), (unsigned(measured<T>::bytes) << 8 | parameter<T>::code)...};
};

template <class... T> __device__ signature<T...> of(void (*)(T...));

} // namespace clcuda_probe
#endif
