// Has the compiler describe a kernel's parameters, typedefs resolved, as data in its output:
// one word for the count plus one, then one for each parameter. probe.c reads them.
namespace clcuda_probe {

enum : unsigned { ENUM = 1, POINTER = 0x40, CONSTANT = 0x80 };

template <class T> struct named { static constexpr unsigned code = __is_enum(T) ? ENUM : 0; };
template <> struct named<void> { static constexpr unsigned code = 2; };
template <> struct named<bool> { static constexpr unsigned code = 3; };
template <> struct named<char> { static constexpr unsigned code = 4; };
template <> struct named<signed char> { static constexpr unsigned code = 5; };
template <> struct named<unsigned char> { static constexpr unsigned code = 6; };
template <> struct named<short> { static constexpr unsigned code = 7; };
template <> struct named<unsigned short> { static constexpr unsigned code = 8; };
template <> struct named<int> { static constexpr unsigned code = 9; };
template <> struct named<unsigned> { static constexpr unsigned code = 10; };
template <> struct named<long> { static constexpr unsigned code = 11; };
template <> struct named<unsigned long> { static constexpr unsigned code = 12; };
template <> struct named<long long> { static constexpr unsigned code = 13; };
template <> struct named<unsigned long long> { static constexpr unsigned code = 14; };
template <> struct named<float> { static constexpr unsigned code = 15; };
template <> struct named<double> { static constexpr unsigned code = 16; };

template <class T> struct parameter : named<T> {};
template <class T> struct parameter<T *> {
    static constexpr unsigned code = POINTER | named<T>::code;
};
template <class T> struct parameter<const T *> {
    static constexpr unsigned code = POINTER | CONSTANT | named<T>::code;
};

template <class... T> struct signature {
    unsigned words[1 + sizeof...(T)] = {1 + sizeof...(T),
                                        (unsigned(sizeof(T)) << 8 | parameter<T>::code)...};
};

template <class... T> __device__ signature<T...> of(void (*)(T...));

} // namespace clcuda_probe
