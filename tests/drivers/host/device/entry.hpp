// How the executor gets into a module.
#pragma once

#include "../module.h"

// Every `extern __shared__` array is given this symbol.
extern "C" {
alignas(1024) inline char executor_dynamic_local[HOST_DYNAMIC_LOCAL_BYTES];
}

// A translation's kernels are extern "C", but in this namespace.
namespace clcuda {}

namespace executor {

inline const host_work_item *self;

template <class T, T... Values> struct sequence {};

template <auto Kernel> struct entry;
template <class... Parameters, void (*Kernel)(Parameters...)> struct entry<Kernel> {
    static constexpr unsigned count = sizeof...(Parameters);
    static constexpr unsigned sizes[] = {sizeof(Parameters)..., 0};

    template <unsigned... Index>
    static void call(const void *const *values, sequence<unsigned, Index...> /*indices*/) {
        Kernel(*static_cast<const Parameters *>(values[Index])...);
    }
    static void run(const void *const *values) {
        call(values, __make_integer_seq<sequence, unsigned, count>());
    }
};

template <auto Kernel>
constexpr host_kernel describe(const char *symbol, int max_group_size, int static_local_bytes) {
    using way_in = entry<Kernel>;
    return {symbol, max_group_size, static_local_bytes, way_in::count, way_in::sizes, way_in::run};
}

} // namespace executor

#define EXECUTOR_EXPORT(...)                                                                       \
    using namespace clcuda;                                                                        \
    static const host_kernel executor_kernels[] = {__VA_ARGS__};                                   \
    extern "C" __attribute__((visibility("default"))) const host_exports host_module = {           \
        EXECUTOR_LANES,  EXECUTOR_FLUSHES,       executor_kernels,                                 \
        &executor::self, executor_dynamic_local, executor_variables};
