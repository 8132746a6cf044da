/* Platforms, and the numbering of platforms and devices.
 *
 * A program for CLCudaAPI picks its back end by its #include, and mostly takes device 0 of platform
 * 0. Here that is the device that clcuda_device_open(NULL) gives, so $CLCUDA_DEVICE picks it. The
 * others follow in the library's order, less the platforms that have no device. */
#ifndef CLCUDA_CLCUDAAPI_PLATFORM_HPP
#define CLCUDA_CLCUDAAPI_PLATFORM_HPP

#include <clcuda/clcudaapi/errors.hpp>

#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

namespace CLCudaAPI {

using RawPlatformID = clcuda_platform *;

namespace detail {

inline clcuda_platform *DefaultPlatform() {
    clcuda_device *device = clcuda_device_open(nullptr);
    if (device)
        return clcuda_device_platform(device);
    const std::string reason = clcuda_last_error()->message;
    clcuda_clear_error();
    throw RuntimeError("Platform: " + reason);
}

inline std::vector<clcuda_platform *> NumberedPlatforms() {
    std::vector<clcuda_platform *> platforms(1, DefaultPlatform());
    const size_t count = clcuda_platform_count();
    for (size_t i = 0; i < count; i++) {
        clcuda_platform *platform = clcuda_platform_open(i);
        if (platform != platforms.front() && clcuda_platform_device_count(platform) != 0)
            platforms.push_back(platform);
    }
    return platforms;
}

inline std::vector<clcuda_device *> NumberedDevices(clcuda_platform *platform) {
    clcuda_device *first = clcuda_device_available(nullptr) ? clcuda_device_open(nullptr) : nullptr;
    std::vector<clcuda_device *> devices;
    for (size_t i = 0; i < clcuda_platform_device_count(platform); i++) {
        clcuda_device *device = clcuda_platform_open_device(platform, i);
        devices.insert(device == first ? devices.begin() : devices.end(), device);
    }
    return devices;
}

template <typename Handle>
Handle *Pick(const std::vector<Handle *> &handles, size_t id, const std::string &noun) {
    if (id >= handles.size())
        throw RuntimeError("there is no " + noun + " " + std::to_string(id) + ": the count is " +
                           std::to_string(handles.size()));
    return handles[id];
}

/* As CUDA counts: a driver's "12.4" is 12040. */
inline size_t DriverNumber(clcuda_device *device) {
    char *rest = nullptr;
    const size_t whole = std::strtoul(clcuda_device_get_info(device)->driver_version, &rest, 10);
    return whole * 1000 + (*rest == '.' ? std::strtoul(rest + 1, nullptr, 10) * 10 : 0);
}

} // namespace detail

class Platform {
  public:
    /* Throws RuntimeError if there is no such platform. Platform 0 loads no other driver. */
    explicit Platform(size_t platform_id)
        : platform_(platform_id == 0
                        ? detail::DefaultPlatform()
                        : detail::Pick(detail::NumberedPlatforms(), platform_id, "platform")) {}

    /* A template, so that a literal 0 is a number and no null pointer. */
    template <typename Raw,
              typename = typename std::enable_if<std::is_same<Raw, clcuda_platform>::value>::type>
    explicit Platform(Raw *platform) : platform_(detail::Present(platform, "Platform")) {}

    std::string Name() const {
        return clcuda_platform_name(platform_);
    }
    std::string Vendor() const {
        return clcuda_platform_vendor(platform_);
    }
    /* OpenCL's own text, or one like "CUDA driver 12040". */
    std::string Version() const {
        if (clcuda_platform_backend(platform_) == CLCUDA_BACKEND_OPENCL || NumDevices() == 0)
            return clcuda_platform_version(platform_);
        return Name() + " driver " +
               std::to_string(detail::DriverNumber(clcuda_platform_open_device(platform_, 0)));
    }
    size_t NumDevices() const {
        return clcuda_platform_device_count(platform_);
    }

    const RawPlatformID &operator()() const {
        return platform_;
    }

  private:
    RawPlatformID platform_; /* it lasts as long as the process */
};

/* Those of every back end, by their numbers. Throws RuntimeError if there is none. */
inline std::vector<Platform> GetAllPlatforms() {
    const std::vector<clcuda_platform *> platforms = detail::NumberedPlatforms();
    return std::vector<Platform>(platforms.begin(), platforms.end());
}

} // namespace CLCudaAPI

#endif
