/* Exceptions, platforms, devices, contexts, queues and empty events. */
#ifndef CLCUDAAPI_TEST_OBJECTS_HPP
#define CLCUDAAPI_TEST_OBJECTS_HPP

#include "harness.hpp"

namespace test {

static_assert(std::is_base_of<std::runtime_error, RuntimeError>::value, "RuntimeError");
static_assert(std::is_base_of<Error<std::logic_error>, LogicError>::value, "LogicError");
static_assert(std::is_base_of<Error<std::runtime_error>, DeviceError>::value, "DeviceError");
static_assert(std::is_base_of<DeviceError, CLCudaAPINVRTCError>::value, "CLCudaAPIError");

inline void exceptions_carry_the_librarys_message(Bench &bench) {
    const CLCudaAPIError made(CLCUDA_ERROR_LIMIT, "here");
    EXPECT(made.status() == CLCUDA_ERROR_LIMIT && made.details() == "here");
    EXPECT(contains(made.what(), "CLCUDA_ERROR_LIMIT"));
    EXPECT(DeviceError::TrimCallString("call(a, b(c))") == "call");
    EXPECT(DeviceError::TrimCallString("name") == "name");
    CheckError(clcuda_queue_finish(bench.queue()));
    EXPECT_THROW(CLCudaAPIError, "clcuda_queue_finish: the queue is NULL",
                 CheckError(clcuda_queue_finish(nullptr)));
    CheckErrorDtor(clcuda_queue_flush(nullptr));
    EXPECT(!clcuda_last_error());
}

inline void the_default_device_comes_first(Bench &bench) {
    EXPECT(bench.device() == clcuda_device_open(nullptr));
    EXPECT(bench.device.PlatformID() == bench.platform());
    const std::vector<Platform> platforms = GetAllPlatforms();
    std::vector<RawDeviceID> devices;
    for (size_t i = 0; i < platforms.size(); i++) {
        EXPECT(Platform(i)() == platforms[i]() && platforms[i].NumDevices() > 0);
        for (size_t k = 0; k < platforms[i].NumDevices(); k++)
            devices.push_back(Device(platforms[i], k)());
    }
    for (size_t i = 0; i < clcuda_platform_count(); i++) {
        clcuda_platform *platform = clcuda_platform_open(i);
        for (size_t k = 0; k < clcuda_platform_device_count(platform); k++)
            EXPECT(std::count(devices.begin(), devices.end(),
                              clcuda_platform_open_device(platform, k)) == 1);
    }
    EXPECT_THROW(RuntimeError, "no platform " + std::to_string(platforms.size()),
                 Platform(platforms.size()));
    EXPECT_THROW(RuntimeError, "no device", Device(bench.platform, bench.platform.NumDevices()));
}

inline void a_device_describes_itself(Bench &bench) {
    const Device &device = bench.device;
    const clcuda_device_info &info = *clcuda_device_get_info(device());
    const Platform platform(device.PlatformID());
    EXPECT(platform.Name() == clcuda_platform_name(platform()));
    EXPECT(platform.Vendor() == clcuda_platform_vendor(platform()));
    EXPECT(device.Name() == info.name && Device(device()).Vendor() == info.vendor_name);
    const std::string number = std::to_string(device.VersionNumber());
    if (info.backend == CLCUDA_BACKEND_OPENCL) {
        EXPECT(contains(device.Version(), std::string("OpenCL ") + number[0] + "." + number[1]));
        EXPECT(number.size() == 3 && contains(platform.Version(), "OpenCL "));
        EXPECT(device.Capabilities() == info.extensions);
    } else {
        EXPECT(device.Version() == platform.Name() + " driver " + number);
        EXPECT(device.VersionNumber() / 1000 == std::stoul(info.driver_version));
        EXPECT(device.Capabilities() == (device.IsAMD()
                                             ? info.architecture
                                             : "SM" + std::to_string(info.version_major) + "." +
                                                   std::to_string(info.version_minor)));
    }
    EXPECT(device.IsCPU() == (info.type == CLCUDA_DEVICE_CPU));
    EXPECT(device.IsGPU() == (info.type == CLCUDA_DEVICE_GPU));
    EXPECT((device.Type() == "CPU") == device.IsCPU() &&
           (device.Type() == "GPU") == device.IsGPU());
    EXPECT(device.IsAMD() == (info.vendor == CLCUDA_VENDOR_AMD));
    EXPECT(device.IsNVIDIA() == (info.vendor == CLCUDA_VENDOR_NVIDIA));
    EXPECT(device.IsIntel() == (info.vendor == CLCUDA_VENDOR_INTEL));
    EXPECT(device.IsARM() == (info.vendor == CLCUDA_VENDOR_ARM));
    EXPECT(device.AMDBoardName() == (device.IsAMD() ? info.board_name : ""));
    EXPECT(contains(device.NVIDIAComputeCapability(), "SM") == device.IsNVIDIA());
    EXPECT(device.HasExtension("cl_khr_byte_addressable_store") && !device.HasExtension("cl_none"));
    EXPECT(device.SupportsFP64() == !!info.has_fp64 && device.SupportsFP16() == !!info.has_fp16);
    EXPECT(device.CoreClock() == info.core_clock_mhz &&
           device.ComputeUnits() == info.compute_units);
    EXPECT(device.MemoryClock() == info.memory_clock_mhz);
    EXPECT(device.MemoryBusWidth() == info.memory_bus_bits);
    EXPECT(device.MemorySize() == info.global_memory);
    EXPECT(device.MaxAllocSize() == info.max_allocation);
    EXPECT_THROW(CLCudaAPIError, "NULL", Device(nullptr).Name());
}

inline void limits_hold_to_the_last_unit(Bench &bench) {
    const Device &device = bench.device;
    EXPECT(device.IsLocalMemoryValid(device.LocalMemSize()));
    EXPECT(!device.IsLocalMemoryValid(device.LocalMemSize() + 1));
    EXPECT(device.MaxWorkItemDimensions() == 3);
    for (size_t i = 0; i < 3; i++) {
        std::vector<size_t> local(3, 1);
        local[i] = device.MaxWorkItemSizes()[i];
        EXPECT(device.IsThreadConfigValid(local));
        local[i]++;
        EXPECT(!device.IsThreadConfigValid(local));
    }
    EXPECT(device.IsThreadConfigValid({device.MaxWorkGroupSize() / 2, 2}));
    EXPECT(!device.IsThreadConfigValid({device.MaxWorkGroupSize(), 2}));
    EXPECT(device.IsThreadConfigValid({}) && !device.IsThreadConfigValid({1, 1, 1, 1}));
}

inline void an_object_outlives_the_one_whose_handle_it_took(Bench &bench) {
    Context context(bench.device);
    ContextPointer place = context.pointer();
    EXPECT(*place == context() && context() != bench.context());
    RawContext raw = context();
    context = Context(raw);
    Queue queue(context, bench.device);
    queue = Queue(queue());
    context = bench.context;
    EXPECT(queue.GetContext()() == raw && queue.GetDevice()() == bench.device());
    const Ints values = {1, 2};
    EXPECT(contents(queue, Buffer<int>(queue.GetContext(), queue, values.begin(), values.end())) ==
           values);
}

inline void a_context_refuses_another_device(Bench &bench) {
    for (const Platform &platform : GetAllPlatforms()) {
        const Device other(platform, platform.NumDevices() - 1);
        if (other() != bench.device())
            EXPECT_THROW(CLCudaAPIError, "but the context is on", Queue(bench.context, other));
    }
}

inline void an_empty_event_is_complete(Bench &bench) {
    Event event;
    const Event copy(event);
    EXPECT(event() == nullptr && Event(event())() == nullptr);
    EXPECT(event.start() != nullptr && event.start() == copy.start() && event.end() == copy.end());
    EXPECT(event.start() != Event().start() && copy.pointer() == &copy);
    event.WaitForCompletion();
    bench.queue.Finish(event);
    EXPECT(event.GetElapsedTime() == 0);
    CheckError(clcuda_queue_marker(bench.queue(), &event()));
    EXPECT(copy() != nullptr && *copy.end() == copy() && Event(copy())() == copy());
}

} // namespace test

#endif
