/* A kernel, its arguments and its launch. */
#ifndef CLCUDA_CLCUDAAPI_KERNEL_HPP
#define CLCUDA_CLCUDAAPI_KERNEL_HPP

#include <clcuda/clcudaapi/buffer.hpp>
#include <clcuda/clcudaapi/program.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace CLCudaAPI {
namespace detail {

template <typename T> constexpr clcuda_arg_kind KindOf() {
    return !std::is_arithmetic<T>::value || sizeof(T) > sizeof(uint64_t) ? CLCUDA_ARG_BYTES
           : std::is_floating_point<T>::value                            ? CLCUDA_ARG_FLOATING
           : std::is_signed<T>::value                                    ? CLCUDA_ARG_SIGNED
                                                                         : CLCUDA_ARG_UNSIGNED;
}

/* Hosts keep a half in an integer, and a small vector or struct too. For those only the size is
 * checked; any other number must be of the parameter's kind. */
inline clcuda_arg ValueFor(const clcuda_parameter &parameter, clcuda_arg_kind kind,
                           const void *value, size_t bytes) {
    if (kind == CLCUDA_ARG_BYTES || parameter.kind == CLCUDA_PARAMETER_AGGREGATE ||
        (parameter.kind == CLCUDA_PARAMETER_FLOATING && parameter.bytes == 2))
        return clcuda_arg_bytes(value, bytes);
    clcuda_arg number = {static_cast<uint32_t>(kind), static_cast<uint32_t>(bytes), {0}};
    std::memcpy(&number.value.bits, value, (std::min)(bytes, sizeof number.value.bits));
    return number;
}

inline clcuda_range RangeOf(const std::vector<size_t> &global, const std::vector<size_t> &local) {
    if (global.empty() || global.size() > 3 || (!local.empty() && local.size() != global.size()))
        throw LogicError("Kernel::Launch: the global size has " + std::to_string(global.size()) +
                         " dimensions and the local size " + std::to_string(local.size()) +
                         ", but both need the same number, from 1 to 3");
    clcuda_range range = clcuda_range_1d(0, 0);
    range.dimensions = static_cast<uint32_t>(global.size());
    for (size_t i = 0; i < global.size(); i++) {
        range.global[i] = global[i];
        range.local[i] = local.empty() ? 0 : local[i];
    }
    return range;
}

} // namespace detail

/* It stores its arguments, which keeps their buffers alive, and its copies share them. */
class Kernel {
  public:
    explicit Kernel(const Program &program, const std::string &name) {
        kernel_.Adopt(detail::CheckResult(clcuda_kernel_create(program(), name.c_str()), "Kernel"));
    }
    explicit Kernel(clcuda_kernel *kernel) {
        kernel_.Adopt(clcuda_kernel_retain(kernel));
    }

    /* A number, vector or struct is copied at once, and never converted. One that does not suit the
     * parameter throws CLCudaAPIError. */
    template <typename T> void SetArgument(size_t index, const T &value) {
        const clcuda_signature *signature = clcuda_kernel_signature(Handle());
        const clcuda_parameter parameter =
            index < signature->parameter_count ? signature->parameters[index] : clcuda_parameter();
        SetArgument(index, detail::ValueFor(parameter, detail::KindOf<T>(), std::addressof(value),
                                            sizeof(T)));
    }
    template <typename T> void SetArgument(size_t index, const Buffer<T> &buffer) {
        SetArgument(index, buffer());
    }
    /* NULL gives the kernel a null pointer. */
    void SetArgument(size_t index, clcuda_buffer *buffer) {
        SetArgument(index, buffer ? CLCUDA_ARG(buffer) : clcuda_arg_null());
    }
    void SetArgument(size_t index, std::nullptr_t) {
        SetArgument(index, clcuda_arg_null());
    }
    /* Whatever else the C API can pass, such as clcuda_arg_local(bytes) or CLCUDA_ARG(image). */
    void SetArgument(size_t index, clcuda_arg argument) {
        detail::Check(clcuda_kernel_set_arg(kernel_.get(), index, argument), "Kernel::SetArgument");
    }

    /* Sets arguments 0, 1, 2 and so on. */
    template <typename... Values> void SetArguments(const Values &...values) {
        size_t index = 0;
        const size_t in_order[] = {index, (SetArgument(index, values), index++)...};
        static_cast<void>(in_order);
    }

    /* Bytes of local, or shared, memory that the kernel declares. */
    size_t LocalMemUsage(const Device &device) const {
        detail::RequireDeviceOf(clcuda_program_context(clcuda_kernel_program(Handle())), device,
                                "Kernel::LocalMemUsage");
        return detail::Saturate(clcuda_kernel_local_memory(kernel_.get()));
    }

    std::string GetFunctionName() const {
        return clcuda_kernel_name(Handle());
    }

    /* Enqueues the kernel, and does not wait. `global` counts threads, and `local` must divide it;
     * an empty `local` leaves the choice to the library. `event` may be NULL, and keeps what it had
     * if the launch fails. The kernel starts after those of `wait_for` that are not empty. */
    void Launch(const Queue &queue, const std::vector<size_t> &global,
                const std::vector<size_t> &local, EventPointer event,
                const std::vector<Event> &wait_for = std::vector<Event>()) {
        const clcuda_range range = detail::RangeOf(global, local);
        for (const Event &earlier : wait_for)
            if (earlier())
                detail::Check(clcuda_queue_wait(queue(), earlier()), "Kernel::Launch");
        clcuda_event *recorded = nullptr;
        detail::Check(
            clcuda_kernel_enqueue(kernel_.get(), queue(), &range, event ? &recorded : nullptr),
            "Kernel::Launch");
        if (event)
            event->event_.Adopt(recorded);
    }

    clcuda_kernel *const &operator()() const {
        return kernel_.get();
    }

  private:
    clcuda_kernel *Handle() const {
        return detail::Present(kernel_.get(), "Kernel");
    }

    detail::Shared<clcuda_kernel> kernel_;
};

} // namespace CLCudaAPI

#endif
