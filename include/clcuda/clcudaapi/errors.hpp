/* The exceptions of <clcuda/clcudaapi.hpp>, and how a failure of the C API becomes one. */
#ifndef CLCUDA_CLCUDAAPI_ERRORS_HPP
#define CLCUDA_CLCUDAAPI_ERRORS_HPP

#include <clcuda.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

namespace CLCudaAPI {

/* Every exception here is an Error<std::runtime_error> or an Error<std::logic_error>. */
template <typename Base> class Error : public Base {
  public:
    using Base::Base;
};

/* The library or a driver refused a call. */
class DeviceError : public Error<std::runtime_error> {
  public:
    explicit DeviceError(const std::string &message) : Error<std::runtime_error>(message) {}

    /* The function's name in the text of a call. */
    static std::string TrimCallString(const char *call) {
        return {call, std::strcspn(call, "(")};
    }
};

/* The machine lacks the platform or device that was asked for. */
class RuntimeError : public Error<std::runtime_error> {
  public:
    explicit RuntimeError(const std::string &reason)
        : Error<std::runtime_error>("Run-time error: " + reason) {}
};

/* The caller's arguments contradict each other. */
class LogicError : public Error<std::logic_error> {
  public:
    explicit LogicError(const std::string &reason)
        : Error<std::logic_error>("Logic error: " + reason) {}
};

/* Adds a status to an exception, and details, which here are the name of the call that failed. */
template <typename Base, typename Status> class ErrorCode : public Base {
  public:
    ErrorCode(Status code, std::string call, const std::string &message)
        : Base(message), status_(code), details_(std::move(call)) {}

    Status status() const {
        return status_;
    }
    const std::string &details() const {
        return details_;
    }

  private:
    Status status_;
    std::string details_;
};

class CLCudaAPIError : public ErrorCode<DeviceError, clcuda_status> {
  public:
    explicit CLCudaAPIError(clcuda_status code, const std::string &call,
                            const std::string &reason = "it failed")
        : ErrorCode(code, call, call + ": " + reason + " [" + clcuda_status_name(code) + "]") {}

    /* Throws unless `code`, which `call` has just returned, is CLCUDA_OK. */
    static void Check(clcuda_status code, const std::string &call) {
        if (code != CLCUDA_OK)
            throw Take(code, call);
    }

    /* For destructors: prints the failure in place of throwing it. */
    static void CheckDtor(clcuda_status code, const std::string &call) {
        if (code != CLCUDA_OK)
            std::fprintf(stderr, "ignored: %s\n", Take(code, call).what());
    }

  private:
    static CLCudaAPIError Take(clcuda_status code, const std::string &call) {
        const clcuda_error *recorded = clcuda_last_error();
        if (!recorded || recorded->status != code)
            return CLCudaAPIError(code, call);
        const std::string reason = recorded->message;
        clcuda_clear_error();
        return CLCudaAPIError(code, call, reason);
    }
};

using CLCudaAPIBuildError = CLCudaAPIError;
using CLCudaAPINVRTCError = CLCudaAPIError;

namespace detail {

/* The name stays a pointer until it is needed, so that a launch allocates nothing for it. */
inline void Check(clcuda_status code, const char *call) {
    if (code != CLCUDA_OK)
        CLCudaAPIError::Check(code, call);
}

/* For the calls of the C API that fail by returning NULL. */
template <typename T> T *CheckResult(T *result, const char *call) {
    if (!result) {
        const clcuda_error *recorded = clcuda_last_error();
        CLCudaAPIError::Check(recorded ? recorded->status : CLCUDA_ERROR_INVALID_HANDLE, call);
    }
    return result;
}

/* For the getters of the C API, which have no status to return. */
template <typename T> T *Present(T *handle, const char *class_name) {
    if (!handle)
        throw CLCudaAPIError(CLCUDA_ERROR_INVALID_HANDLE, class_name, "its handle is NULL");
    return handle;
}

} // namespace detail
} // namespace CLCudaAPI

/* Each takes a call of the C API that returns a status. */
#ifndef CheckError
#define CheckError(call)                                                                           \
    ::CLCudaAPI::CLCudaAPIError::Check(call, ::CLCudaAPI::DeviceError::TrimCallString(#call))
#endif
#ifndef CheckErrorDtor
#define CheckErrorDtor(call)                                                                       \
    ::CLCudaAPI::CLCudaAPIError::CheckDtor(call, ::CLCudaAPI::DeviceError::TrimCallString(#call))
#endif

#endif
