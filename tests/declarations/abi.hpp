// Whether two function types are called alike.
#ifndef ABI_HPP
#define ABI_HPP

#include <cstddef>
#include <type_traits>

// A struct of one 64-bit `handle`, as comgr has them, travels as that does.
template <class T, class = void> struct is_handle : std::false_type {};
template <class T>
struct is_handle<T, std::void_t<decltype(T::handle)>> : std::bool_constant<sizeof(T) == 8> {};

// Pointers and 64-bit integers travel alike, and so do enums and integers of one size.
template <class T> constexpr std::size_t shape() {
    if constexpr (is_handle<T>::value)
        return sizeof(T);
    else if constexpr (std::is_void_v<T> || std::is_class_v<T>)
        return 0;
    else if constexpr (std::is_pointer_v<T>)
        return sizeof(void *);
    else
        return sizeof(T) + (std::is_floating_point_v<T> ? 100 : 0);
}

// Where both sides point to something with a shape, that must agree too. Bytes have none.
template <class Ours, class Theirs> constexpr bool alike() {
    if constexpr (std::is_same_v<Ours, char *> && std::is_same_v<Theirs, void *>)
        return true;
    else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>)
        return shape<std::remove_pointer_t<Ours>>() == shape<std::remove_pointer_t<Theirs>>();
    else
        return shape<Ours>() != 0 && shape<Ours>() == shape<Theirs>();
}

template <class Ours, class Theirs> struct same_call : std::false_type {};
template <class R, class... A, class S, class... B> struct same_call<R (*)(A...), S (*)(B...)> {
    static constexpr bool compare() {
        if constexpr (sizeof...(A) != sizeof...(B))
            return false;
        else
            return (std::is_same_v<R, S> || alike<R, S>()) && (alike<A, B>() && ...);
    }
    static constexpr bool value = compare();
};

static_assert(same_call<int (*)(void **, int), unsigned (*)(long **, unsigned)>::value);
static_assert(!same_call<int (*)(int), int (*)(long)>::value);
static_assert(!same_call<int (*)(int *), int (*)(long *)>::value);
static_assert(!same_call<int (*)(int), int (*)(int, int)>::value);

#define CHECK_CALL(table, field, name)                                                             \
    static_assert(same_call<decltype(table::field), decltype(&(name))>::value, #name);
#define CHECK_VALUE(name, value) static_assert(int(name) == int(value), #name);
#define CHECK_PLACE(theirs, their_field, ours, our_field)                                          \
    CHECK_VALUE(offsetof(theirs, their_field), offsetof(ours, our_field))

// The vendor's structs for stream/calls.h.
#define CHECK_IMPORTS(memory_type, part_type, semaphore_type, wait_type, signal_type)              \
    static_assert(sizeof(memory_type) <= sizeof(clc_external_memory) &&                            \
                  sizeof(part_type) <= sizeof(clc_external_part) &&                                \
                  sizeof(semaphore_type) <= sizeof(clc_external_semaphore));                       \
    CHECK_PLACE(memory_type, handle.fd, clc_external_memory, handle.file)                          \
    CHECK_PLACE(memory_type, handle.win32.handle, clc_external_memory, handle.windows)             \
    CHECK_PLACE(memory_type, size, clc_external_memory, bytes)                                     \
    CHECK_PLACE(memory_type, flags, clc_external_memory, flags)                                    \
    CHECK_PLACE(part_type, size, clc_external_part, bytes)                                         \
    CHECK_PLACE(semaphore_type, handle.fd, clc_external_semaphore, handle.file)                    \
    CHECK_PLACE(wait_type, params.fence.value, clc_semaphore_value, value)                         \
    CHECK_PLACE(signal_type, params.fence.value, clc_semaphore_value, value)                       \
    static_assert(sizeof(wait_type) <= sizeof(clc_semaphore_value) &&                              \
                  sizeof(signal_type) <= sizeof(clc_semaphore_value));

#endif
