/* A device, and what can be asked about it. */
#ifndef CLCUDA_CLCUDAAPI_DEVICE_HPP
#define CLCUDA_CLCUDAAPI_DEVICE_HPP

#include <clcuda/clcudaapi/platform.hpp>

#include <cstdint>
#include <cstring>
#include <iterator>
#include <string>
#include <vector>

namespace CLCudaAPI {

using RawDeviceID = clcuda_device *;

namespace detail {

/* A 32-bit program may meet a device with more memory than it can count. */
inline size_t Saturate(uint64_t bytes) {
    return bytes < SIZE_MAX ? static_cast<size_t>(bytes) : SIZE_MAX;
}

} // namespace detail

class Device {
  public:
    /* Throws RuntimeError if the platform has no such device. */
    explicit Device(const Platform &platform, size_t device_id)
        : device_(detail::Pick(detail::NumberedDevices(platform()), device_id, "device")) {}
    explicit Device(RawDeviceID device) : device_(device) {}

    RawPlatformID PlatformID() const {
        return clcuda_device_platform(Handle());
    }
    /* On OpenCL the device's, and else the platform's. */
    std::string Version() const {
        return IsOpenCL() ? Info().version : Platform(PlatformID()).Version();
    }
    /* 120 for OpenCL 1.2, and 12040 for version 12.4 of CUDA's or HIP's driver. */
    size_t VersionNumber() const {
        return IsOpenCL() ? size_t{100} * Info().version_major + size_t{10} * Info().version_minor
                          : detail::DriverNumber(device_);
    }
    std::string Vendor() const {
        return Info().vendor_name;
    }
    std::string Name() const {
        return Info().name;
    }
    std::string Type() const {
        if (IsCPU())
            return "CPU";
        if (IsGPU())
            return "GPU";
        return Info().type == CLCUDA_DEVICE_ACCELERATOR ? "accelerator" : "default";
    }

    size_t MaxWorkGroupSize() const {
        return Info().max_group_size;
    }
    size_t MaxWorkItemDimensions() const {
        return MaxWorkItemSizes().size();
    }
    std::vector<size_t> MaxWorkItemSizes() const {
        return {std::begin(Info().max_local_size), std::end(Info().max_local_size)};
    }

    /* On OpenCL the extensions, and else the architecture: "SM9.0", "gfx90a". */
    std::string Capabilities() const {
        if (IsOpenCL())
            return Info().extensions;
        return IsNVIDIA() ? NVIDIAComputeCapability() : Info().architecture;
    }
    /* Among those that OpenCL C has on this device. A part of a name matches too. */
    bool HasExtension(const std::string &extension) const {
        return std::strstr(Info().extensions, extension.c_str()) != nullptr;
    }
    bool SupportsFP64() const {
        return Info().has_fp64 != 0;
    }
    bool SupportsFP16() const {
        return Info().has_fp16 != 0;
    }

    /* Memories are in bytes, clocks in MHz and the bus in bits. What is unknown is 0. */
    size_t LocalMemSize() const {
        return detail::Saturate(Info().local_memory);
    }
    size_t MemorySize() const {
        return detail::Saturate(Info().global_memory);
    }
    size_t MaxAllocSize() const {
        return detail::Saturate(Info().max_allocation);
    }
    size_t CoreClock() const {
        return Info().core_clock_mhz;
    }
    size_t ComputeUnits() const {
        return Info().compute_units;
    }
    size_t MemoryClock() const {
        return Info().memory_clock_mhz;
    }
    size_t MemoryBusWidth() const {
        return Info().memory_bus_bits;
    }

    bool IsLocalMemoryValid(uint64_t bytes) const {
        return clcuda_device_local_memory_valid(Handle(), bytes) != 0;
    }
    /* An empty one, which leaves the choice to the library, is valid. */
    bool IsThreadConfigValid(const std::vector<size_t> &local) const {
        if (local.empty() || local.size() > MaxWorkItemDimensions())
            return local.empty();
        const auto dimensions = static_cast<uint32_t>(local.size());
        return clcuda_device_local_size_valid(device_, local.data(), dimensions) != 0;
    }

    bool IsCPU() const {
        return Info().type == CLCUDA_DEVICE_CPU;
    }
    bool IsGPU() const {
        return Info().type == CLCUDA_DEVICE_GPU;
    }
    bool IsAMD() const {
        return Info().vendor == CLCUDA_VENDOR_AMD;
    }
    bool IsNVIDIA() const {
        return Info().vendor == CLCUDA_VENDOR_NVIDIA;
    }
    bool IsIntel() const {
        return Info().vendor == CLCUDA_VENDOR_INTEL;
    }
    bool IsARM() const {
        return Info().vendor == CLCUDA_VENDOR_ARM;
    }

    /* These two are empty on another vendor's device. */
    std::string AMDBoardName() const {
        return IsAMD() ? Info().board_name : "";
    }
    std::string NVIDIAComputeCapability() const {
        const std::string architecture = Info().architecture;
        const std::string family = "sm_";
        if (architecture.compare(0, family.size(), family) != 0)
            return "";
        const unsigned long model = std::stoul(architecture.substr(family.size()));
        return "SM" + std::to_string(model / 10) + "." + std::to_string(model % 10);
    }

    const RawDeviceID &operator()() const {
        return device_;
    }

  private:
    clcuda_device *Handle() const {
        return detail::Present(device_, "Device");
    }
    const clcuda_device_info &Info() const {
        return *clcuda_device_get_info(Handle());
    }
    bool IsOpenCL() const {
        return Info().backend == CLCUDA_BACKEND_OPENCL;
    }

    RawDeviceID device_; /* it lasts as long as the process */
};

namespace detail {

/* A context has one device, so one that is named beside it can only be that one. */
inline void RequireDeviceOf(clcuda_context *context, const Device &device, const char *call) {
    clcuda_device *own = clcuda_context_device(Present(context, "Context"));
    if (own != Present(device(), "Device"))
        throw CLCudaAPIError(
            CLCUDA_ERROR_WRONG_CONTEXT, call,
            std::string("the device is ") + clcuda_device_get_info(device())->selector +
                ", but the context is on " + clcuda_device_get_info(own)->selector);
}

} // namespace detail
} // namespace CLCudaAPI

#endif
