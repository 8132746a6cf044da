/* The macros of clcuda.h, which includes this file.
 *
 *   CLCUDA_ARG(x)                                        a clcuda_arg from a scalar or a handle
 *   CLCUDA_LAUNCH(kernel, queue, range, ...)             launches, and yields the status
 *   CLCUDA_LAUNCH_EVENT(kernel, queue, &event, range, ...)
 *   CLCUDA_DEFINE(N)                                     the option "-DN=4", if the macro N is 4
 *   CLCUDA_AUTO(buffer) x = clcuda_buffer_create(...);   releases at scope exit (GCC and Clang)
 *
 * A launch takes 0 to 32 arguments, each evaluated once. A host pointer does not compile.
 * Names that start with clcuda_impl_ or CLCUDA_IMPL_ are not part of the API.
 */
#ifndef CLCUDA_MACROS_H
#define CLCUDA_MACROS_H

#include <clcuda.h>
#include <string.h>

static inline clcuda_arg clcuda_impl_scalar(uint32_t kind, const void *value, uint32_t bytes) {
    clcuda_arg arg = {kind, bytes, {0}};
    memcpy(&arg.value.bits, value, bytes);
    return arg;
}

static inline clcuda_arg clcuda_impl_handle(uint32_t kind, const void *handle) {
    clcuda_arg arg = {kind, 0, {0}};
    arg.value.pointer = handle;
    return arg;
}

#ifdef __cplusplus
#define CLCUDA_IMPL_BOOL bool
#define CLCUDA_IMPL_NAME(name) clcuda_impl_arg
#else
#define CLCUDA_IMPL_BOOL _Bool
#define CLCUDA_IMPL_NAME(name) clcuda_impl_arg_##name
#endif

/* clang-format off */
#define CLCUDA_IMPL_SCALARS(X)                \
    X(flag, CLCUDA_IMPL_BOOL, UNSIGNED)       \
    X(schar, signed char, SIGNED)             \
    X(uchar, unsigned char, UNSIGNED)         \
    X(short, short, SIGNED)                   \
    X(ushort, unsigned short, UNSIGNED)       \
    X(int, int, SIGNED)                       \
    X(uint, unsigned, UNSIGNED)               \
    X(long, long, SIGNED)                     \
    X(ulong, unsigned long, UNSIGNED)         \
    X(llong, long long, SIGNED)               \
    X(ullong, unsigned long long, UNSIGNED)   \
    X(float, float, FLOATING)                 \
    X(double, double, FLOATING)
/* clang-format on */

#define CLCUDA_IMPL_DEFINE(name, type, kind)                                                       \
    static inline clcuda_arg CLCUDA_IMPL_NAME(name)(type value) {                                  \
        return clcuda_impl_scalar(CLCUDA_ARG_##kind, &value, sizeof value);                        \
    }
CLCUDA_IMPL_SCALARS(CLCUDA_IMPL_DEFINE)
CLCUDA_IMPL_DEFINE(char, char, SIGNED)

static inline clcuda_arg CLCUDA_IMPL_NAME(buffer)(const clcuda_buffer *buffer) {
    return clcuda_impl_handle(CLCUDA_ARG_BUFFER, buffer);
}

static inline clcuda_arg CLCUDA_IMPL_NAME(image)(const clcuda_image *image) {
    return clcuda_impl_handle(CLCUDA_ARG_IMAGE, image);
}

static inline clcuda_arg CLCUDA_IMPL_NAME(arg)(clcuda_arg arg) {
    return arg;
}

static inline clcuda_status clcuda_impl_launch(clcuda_kernel *kernel, clcuda_queue *queue,
                                               clcuda_event **event, clcuda_range range,
                                               const clcuda_arg *args, size_t count) {
    return clcuda_kernel_launch(kernel, queue, &range, args, count, event);
}

#define CLCUDA_DEFINE(name) ("-D" #name "=" CLCUDA_IMPL_SPELL(name))
#define CLCUDA_IMPL_SPELL(...) #__VA_ARGS__

#define CLCUDA_LAUNCH(kernel, queue, ...) CLCUDA_LAUNCH_EVENT(kernel, queue, NULL, __VA_ARGS__)

#ifdef __cplusplus

/* A host pointer would otherwise convert to bool. */
clcuda_arg clcuda_impl_arg(const volatile void *host_pointer) = delete;

template <typename... Args>
inline clcuda_status clcuda_impl_launch_with(clcuda_kernel *kernel, clcuda_queue *queue,
                                             clcuda_event **event, clcuda_range range,
                                             Args... args) {
    const clcuda_arg list[] = {clcuda_impl_arg(args)..., clcuda_impl_arg(0)};
    return clcuda_impl_launch(kernel, queue, event, range, list, sizeof...(args));
}

#define CLCUDA_ARG(x) clcuda_impl_arg(x)
#define CLCUDA_LAUNCH_EVENT(kernel, queue, event, ...)                                             \
    clcuda_impl_launch_with(kernel, queue, event, __VA_ARGS__)

#else

/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type name cannot be parenthesised here */
#define CLCUDA_IMPL_CASE(name, type, kind) type: clcuda_impl_arg_##name,
#define CLCUDA_IMPL_CASES                                 \
        CLCUDA_IMPL_SCALARS(CLCUDA_IMPL_CASE)             \
        clcuda_buffer *: clcuda_impl_arg_buffer,          \
        const clcuda_buffer *: clcuda_impl_arg_buffer,    \
        clcuda_image *: clcuda_impl_arg_image,            \
        const clcuda_image *: clcuda_impl_arg_image,      \
        clcuda_arg: clcuda_impl_arg_arg
#ifdef _MSC_VER /* before 19.44 it refuses a case for char beside one for signed char */
#define CLCUDA_ARG(x) \
    _Generic(_Generic((x), char: (signed char)0, default: (x)), CLCUDA_IMPL_CASES)(x)
#else
#define CLCUDA_ARG(x) _Generic((x), char: clcuda_impl_arg_char, CLCUDA_IMPL_CASES)(x)
#endif
/* clang-format on */

/* The range leads the variable arguments, so that there is always one, and a spare element ends
 * the array, so that it is never empty. */
#define CLCUDA_LAUNCH_EVENT(kernel, queue, event, ...)                                             \
    clcuda_impl_launch(kernel, queue, event, CLCUDA_IMPL_FIRST(__VA_ARGS__, 0),                    \
                       (const clcuda_arg[]){CLCUDA_IMPL_LIST(__VA_ARGS__)},                        \
                       CLCUDA_IMPL_COUNT(__VA_ARGS__))
#define CLCUDA_IMPL_FIRST(first, ...) first
#define CLCUDA_IMPL_PICK(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15,     \
                         a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29,     \
                         a30, a31, a32, chosen, ...)                                               \
    chosen
#define CLCUDA_IMPL_LIST(...)                                                                      \
    CLCUDA_IMPL_PICK(__VA_ARGS__, CLCUDA_IMPL_32, CLCUDA_IMPL_31, CLCUDA_IMPL_30, CLCUDA_IMPL_29,  \
                     CLCUDA_IMPL_28, CLCUDA_IMPL_27, CLCUDA_IMPL_26, CLCUDA_IMPL_25,               \
                     CLCUDA_IMPL_24, CLCUDA_IMPL_23, CLCUDA_IMPL_22, CLCUDA_IMPL_21,               \
                     CLCUDA_IMPL_20, CLCUDA_IMPL_19, CLCUDA_IMPL_18, CLCUDA_IMPL_17,               \
                     CLCUDA_IMPL_16, CLCUDA_IMPL_15, CLCUDA_IMPL_14, CLCUDA_IMPL_13,               \
                     CLCUDA_IMPL_12, CLCUDA_IMPL_11, CLCUDA_IMPL_10, CLCUDA_IMPL_9, CLCUDA_IMPL_8, \
                     CLCUDA_IMPL_7, CLCUDA_IMPL_6, CLCUDA_IMPL_5, CLCUDA_IMPL_4, CLCUDA_IMPL_3,    \
                     CLCUDA_IMPL_2, CLCUDA_IMPL_1, CLCUDA_IMPL_0, 0)                               \
    (__VA_ARGS__)
#define CLCUDA_IMPL_0(r) CLCUDA_ARG(0)
#define CLCUDA_IMPL_1(r, a) CLCUDA_ARG(a), CLCUDA_IMPL_0(r)
#define CLCUDA_IMPL_2(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_1(0, __VA_ARGS__)
#define CLCUDA_IMPL_3(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_2(0, __VA_ARGS__)
#define CLCUDA_IMPL_4(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_3(0, __VA_ARGS__)
#define CLCUDA_IMPL_5(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_4(0, __VA_ARGS__)
#define CLCUDA_IMPL_6(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_5(0, __VA_ARGS__)
#define CLCUDA_IMPL_7(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_6(0, __VA_ARGS__)
#define CLCUDA_IMPL_8(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_7(0, __VA_ARGS__)
#define CLCUDA_IMPL_9(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_8(0, __VA_ARGS__)
#define CLCUDA_IMPL_10(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_9(0, __VA_ARGS__)
#define CLCUDA_IMPL_11(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_10(0, __VA_ARGS__)
#define CLCUDA_IMPL_12(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_11(0, __VA_ARGS__)
#define CLCUDA_IMPL_13(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_12(0, __VA_ARGS__)
#define CLCUDA_IMPL_14(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_13(0, __VA_ARGS__)
#define CLCUDA_IMPL_15(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_14(0, __VA_ARGS__)
#define CLCUDA_IMPL_16(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_15(0, __VA_ARGS__)
#define CLCUDA_IMPL_17(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_16(0, __VA_ARGS__)
#define CLCUDA_IMPL_18(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_17(0, __VA_ARGS__)
#define CLCUDA_IMPL_19(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_18(0, __VA_ARGS__)
#define CLCUDA_IMPL_20(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_19(0, __VA_ARGS__)
#define CLCUDA_IMPL_21(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_20(0, __VA_ARGS__)
#define CLCUDA_IMPL_22(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_21(0, __VA_ARGS__)
#define CLCUDA_IMPL_23(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_22(0, __VA_ARGS__)
#define CLCUDA_IMPL_24(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_23(0, __VA_ARGS__)
#define CLCUDA_IMPL_25(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_24(0, __VA_ARGS__)
#define CLCUDA_IMPL_26(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_25(0, __VA_ARGS__)
#define CLCUDA_IMPL_27(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_26(0, __VA_ARGS__)
#define CLCUDA_IMPL_28(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_27(0, __VA_ARGS__)
#define CLCUDA_IMPL_29(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_28(0, __VA_ARGS__)
#define CLCUDA_IMPL_30(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_29(0, __VA_ARGS__)
#define CLCUDA_IMPL_31(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_30(0, __VA_ARGS__)
#define CLCUDA_IMPL_32(r, a, ...) CLCUDA_ARG(a), CLCUDA_IMPL_31(0, __VA_ARGS__)
#define CLCUDA_IMPL_COUNT(...)                                                                     \
    CLCUDA_IMPL_PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17,  \
                     16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0)

#endif

#if defined(__GNUC__) || defined(__clang__)
#define CLCUDA_AUTO(type)                                                                          \
    __attribute__((cleanup(clcuda_impl_release_##type), unused)) clcuda_##type *
#define CLCUDA_IMPL_RELEASE(type)                                                                  \
    static inline void clcuda_impl_release_##type(clcuda_##type **handle) {                        \
        clcuda_##type##_release(*handle);                                                          \
    }
CLCUDA_IMPL_RELEASE(platform)
CLCUDA_IMPL_RELEASE(device)
CLCUDA_IMPL_RELEASE(context)
CLCUDA_IMPL_RELEASE(queue)
CLCUDA_IMPL_RELEASE(event)
CLCUDA_IMPL_RELEASE(buffer)
CLCUDA_IMPL_RELEASE(host_buffer)
CLCUDA_IMPL_RELEASE(image)
CLCUDA_IMPL_RELEASE(program)
CLCUDA_IMPL_RELEASE(kernel)
CLCUDA_IMPL_RELEASE(graph)
#endif

#endif
