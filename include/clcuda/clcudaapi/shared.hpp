/* How the classes of <clcuda/clcudaapi.hpp> own their handles. */
#ifndef CLCUDA_CLCUDAAPI_SHARED_HPP
#define CLCUDA_CLCUDAAPI_SHARED_HPP

#include <clcuda.h>

#include <memory>

namespace CLCudaAPI {
namespace detail {

/* clang-format off */
inline void Release(clcuda_context *context) { clcuda_context_release(context); }
inline void Release(clcuda_queue *queue) { clcuda_queue_release(queue); }
inline void Release(clcuda_event *event) { clcuda_event_release(event); }
inline void Release(clcuda_buffer *buffer) { clcuda_buffer_release(buffer); }
inline void Release(clcuda_host_buffer *buffer) { clcuda_host_buffer_release(buffer); }
inline void Release(clcuda_program *program) { clcuda_program_release(program); }
inline void Release(clcuda_kernel *kernel) { clcuda_kernel_release(kernel); }
/* clang-format on */

/* A place for one reference to a handle, which starts empty. Copies share the place, so each sees
 * what another puts there. A move copies too, and so leaves its source usable. */
template <typename Handle> class Shared {
  public:
    Shared() : place_(new Handle *(), Destroy) {}
    Shared(const Shared &) = default;
    Shared &operator=(const Shared &) = default;

    Handle *&get() const {
        return *place_;
    }

    /* Takes over the caller's reference, and drops the one before. */
    void Adopt(Handle *handle) const {
        Handle *before = *place_;
        *place_ = handle;
        Release(before);
    }

  private:
    static void Destroy(Handle **place) {
        Release(*place);
        delete place;
    }

    std::shared_ptr<Handle *> place_;
};

} // namespace detail
} // namespace CLCudaAPI

#endif
