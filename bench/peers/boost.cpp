// Boost.Compute. Its calls may block and give no event, so they are timed by the host's clock.
#include "peer.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/system.hpp>
#include <chrono>

namespace {

namespace compute = boost::compute;

compute::device find_device(const std::string &name) {
    for (const compute::platform &platform : compute::system::platforms())
        for (const compute::device &device : platform.devices())
            if (device.name().find(name) != std::string::npos)
                return device;
    peer_fail("Boost.Compute does not see the device");
}

class state {
  public:
    state(const compute::device &device, const task *given)
        : job(given), context(device), queue(context, device), in(job->count, context),
          out(job->count, context) {
        queue.enqueue_write_buffer(in.get_buffer(), 0, job->count * sizeof(cl_uint), job->in);
    }

    double run() {
        if (job->what == SORT_KEYS)
            compute::copy(in.begin(), in.end(), out.begin(), queue);
        queue.finish();
        const auto start = std::chrono::steady_clock::now();
        if (job->what == REDUCE)
            compute::reduce(reals(in, 0), reals(in, job->count), reals(out, 0), queue);
        else if (job->what == SCAN)
            compute::exclusive_scan(in.begin(), in.end(), out.begin(), queue);
        else
            compute::sort(out.begin(), out.end(), queue);
        queue.finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void read(void *result, size_t bytes) {
        queue.enqueue_read_buffer(out.get_buffer(), 0, bytes, result);
    }

  private:
    static compute::buffer_iterator<float> reals(const compute::vector<cl_uint> &words, size_t at) {
        return compute::make_buffer_iterator<float>(words.get_buffer(), at);
    }

    const task *job;
    compute::context context;
    compute::command_queue queue;
    compute::vector<cl_uint> in, out;
};

// No exception may reach the C code.
template <class Call> auto guarded(Call call) noexcept {
    try {
        return call();
    } catch (const std::exception &error) {
        peer_fail(error.what());
    }
}

bool has(work what) {
    return what == REDUCE || what == SCAN || what == SORT_KEYS;
}

void *open_task(const clcuda_device_info *device, const task *job) {
    return guarded([=] { return new state(find_device(device->name), job); });
}

double run(void *opened) {
    return guarded([=] { return static_cast<state *>(opened)->run(); });
}

void read_result(void *opened, void *result, size_t bytes) {
    guarded([=] { static_cast<state *>(opened)->read(result, bytes); });
}

void close_task(void *opened) {
    delete static_cast<state *>(opened);
}

} // namespace

const peer boost_peer = {"Boost.Compute", has, open_task, run, read_result, close_task};
