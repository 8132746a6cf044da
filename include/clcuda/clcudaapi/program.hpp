/* A program, from source or from what an earlier build gave. */
#ifndef CLCUDA_CLCUDAAPI_PROGRAM_HPP
#define CLCUDA_CLCUDAAPI_PROGRAM_HPP

#include <clcuda/clcudaapi/options.hpp>
#include <clcuda/clcudaapi/queue.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace CLCudaAPI {

/* For programs from before CLCudaAPI 9.0. Build throws in place of giving the last two. */
enum class BuildStatus { kSuccess, kError, kInvalid };

class Program {
  public:
    /* Empty, until another is assigned to it. */
    Program() = default;

    /* OpenCL C or CUDA C++, on any back end. */
    explicit Program(const Context &context, std::string source)
        : origin_(std::make_shared<Origin>(Origin{std::move(source), Stage::kUnbuilt})) {
        Create(context());
    }

    /* From GetIR, or from what clcuda_program_create_from_binary or _from_native takes. It is built
     * at once, and code that does not suit the device throws CLCudaAPIError. */
    explicit Program(const Device &device, const Context &context, const std::string &binary)
        : origin_(std::make_shared<Origin>(Origin{binary, Stage::kLoaded})) {
        detail::RequireDeviceOf(context(), device, "Program");
        const std::string magic = "\x89"
                                  "CLCU";
        const auto open = binary.compare(0, magic.size(), magic) == 0
                              ? clcuda_program_create_from_binary
                              : clcuda_program_create_from_native;
        program_.Adopt(
            detail::CheckResult(open(context(), binary.data(), binary.size()), "Program"));
    }

    /* Throws CLCudaAPIBuildError. It may be called again with other options, and the kernels that
     * exist then keep their code. A program from a binary stays as it is. */
    BuildStatus Build(const Device &device, const std::vector<std::string> &options) {
        detail::RequireDeviceOf(OwnContext(), device, "Program::Build");
        if (origin_->stage == Stage::kLoaded)
            return BuildStatus::kSuccess;
        const std::vector<std::string> ported = detail::PortOptions(options);
        std::vector<const char *> list(ported.size() + 1, nullptr);
        for (size_t i = 0; i < ported.size(); i++)
            list[i] = ported[i].c_str();
        if (origin_->stage != Stage::kUnbuilt)
            Create(OwnContext());
        detail::Check(clcuda_program_build(program_.get(), list.data()), "Program::Build");
        origin_->stage = detail::MayHaveChecks(ported) ? Stage::kChecked : Stage::kBuilt;
        return BuildStatus::kSuccess;
    }

    /* Whether an exception's status means that GetBuildInfo has the compiler's complaint. */
    bool StatusIsCompilationWarningOrError(clcuda_status status) const {
        return status == CLCUDA_ERROR_BUILD;
    }

    /* The warnings and errors of the latest build. */
    std::string GetBuildInfo(const Device &device) const {
        detail::RequireDeviceOf(OwnContext(), device, "Program::GetBuildInfo");
        return clcuda_program_build_log(program_.get());
    }

    /* PTX on NVIDIA and a code object on AMD. On OpenCL or with checks those would lack what the
     * library knows of the kernels, so there it is clcuda_program_binary. A program from a binary
     * gives that back. */
    std::string GetIR() const {
        clcuda_device *device = clcuda_context_device(OwnContext());
        if (origin_->stage == Stage::kLoaded)
            return origin_->text;
        const bool is_opencl = clcuda_device_get_info(device)->backend == CLCUDA_BACKEND_OPENCL;
        const auto lend = is_opencl || origin_->stage == Stage::kChecked
                              ? clcuda_program_binary
                              : clcuda_program_native_code;
        size_t bytes = 0;
        const void *code = detail::CheckResult(lend(program_.get(), &bytes), "Program::GetIR");
        return {static_cast<const char *>(code), bytes};
    }

    /* A build after one that succeeded makes a new handle. */
    clcuda_program *const &operator()() const {
        return program_.get();
    }

  private:
    enum class Stage { kUnbuilt, kBuilt, kChecked, kLoaded };
    struct Origin {
        std::string text; /* the source, or for kLoaded the binary */
        Stage stage;
    };

    void Create(clcuda_context *context) {
        program_.Adopt(
            detail::CheckResult(clcuda_program_create(context, origin_->text.c_str()), "Program"));
        origin_->stage = Stage::kUnbuilt;
    }
    clcuda_context *OwnContext() const {
        return clcuda_program_context(detail::Present(program_.get(), "Program"));
    }

    detail::Shared<clcuda_program> program_;
    std::shared_ptr<Origin> origin_;
};

} // namespace CLCudaAPI

#endif
