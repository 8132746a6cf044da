/* Contexts, events and queues. */
#ifndef CLCUDA_CLCUDAAPI_QUEUE_HPP
#define CLCUDA_CLCUDAAPI_QUEUE_HPP

#include <clcuda/clcudaapi/device.hpp>
#include <clcuda/clcudaapi/shared.hpp>

namespace CLCudaAPI {

using RawContext = clcuda_context *;
using ContextPointer = RawContext *;
using RawCommandQueue = clcuda_queue *;

class Context {
  public:
    explicit Context(const Device &device) {
        context_.Adopt(detail::CheckResult(clcuda_context_create(device()), "Context"));
    }
    explicit Context(RawContext context) {
        context_.Adopt(clcuda_context_retain(context));
    }

    const RawContext &operator()() const {
        return context_.get();
    }
    ContextPointer pointer() const {
        return &context_.get();
    }

  private:
    detail::Shared<clcuda_context> context_;
};

/* Empty at first. A launch that is given pointer() records itself here, in place of the one before,
 * and all copies see that. */
class Event {
  public:
    Event() = default;
    explicit Event(clcuda_event *event) {
        event_.Adopt(clcuda_event_retain(event));
    }

    /* An empty event is complete. */
    void WaitForCompletion() const {
        if (event_.get())
            detail::Check(clcuda_event_wait(event_.get()), "Event::WaitForCompletion");
    }

    /* Waits, and gives the command's time on the device in milliseconds; 0 for an empty event. */
    float GetElapsedTime() const {
        double ms = 0;
        if (event_.get())
            detail::Check(clcuda_event_elapsed_ms(event_.get(), &ms), "Event::GetElapsedTime");
        return static_cast<float>(ms);
    }

    /* NULL while it is empty. Then `&event()` may receive an event of the C API, which it owns. */
    clcuda_event *&operator()() {
        return event_.get();
    }
    clcuda_event *const &operator()() const {
        return event_.get();
    }

    Event *pointer() {
        return this;
    }
    const Event *pointer() const {
        return this;
    }

    /* Where the command's start and end are recorded. One handle spans both, so these are equal. */
    clcuda_event *const *start() const {
        return &event_.get();
    }
    clcuda_event *const *end() const {
        return &event_.get();
    }

  private:
    friend class Kernel;
    detail::Shared<clcuda_event> event_;
};

using EventPointer = Event *;

/* Its commands run in order. */
class Queue {
  public:
    explicit Queue(const Context &context, const Device &device) {
        detail::RequireDeviceOf(context(), device, "Queue");
        queue_.Adopt(detail::CheckResult(clcuda_queue_create(context(), 0), "Queue"));
    }
    explicit Queue(RawCommandQueue queue) {
        queue_.Adopt(clcuda_queue_retain(queue));
    }

    void Finish() const {
        detail::Check(clcuda_queue_finish(queue_.get()), "Queue::Finish");
    }
    /* Waits for the event too, which may be another queue's. */
    void Finish(const Event &event) const {
        event.WaitForCompletion();
        Finish();
    }

    Context GetContext() const {
        return Context(clcuda_queue_context(detail::Present(queue_.get(), "Queue")));
    }
    Device GetDevice() const {
        return Device(clcuda_queue_device(detail::Present(queue_.get(), "Queue")));
    }

    const RawCommandQueue &operator()() const {
        return queue_.get();
    }

  private:
    detail::Shared<clcuda_queue> queue_;
};

} // namespace CLCudaAPI

#endif
