/* From the build options of a program for CLCudaAPI to those of clcuda_program_build. */
#ifndef CLCUDA_CLCUDAAPI_OPTIONS_HPP
#define CLCUDA_CLCUDAAPI_OPTIONS_HPP

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace CLCudaAPI {
namespace detail {

inline bool IsLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline void AddTrimmed(const std::string &text, std::vector<std::string> &options) {
    const char *blanks = " \t\r\n";
    const size_t first = text.find_first_not_of(blanks);
    if (first != std::string::npos)
        options.push_back(text.substr(first, text.find_last_not_of(blanks) + 1 - first));
}

/* For OpenCL a string may hold several options, and for NVRTC one option may hold blanks. So a new
 * one starts only at a blank before -x or --x, outside quotes and parentheses. */
inline void SplitOptions(const std::string &text, std::vector<std::string> &options) {
    size_t start = 0;
    int depth = 0;
    bool is_quoted = false;
    for (size_t i = 0; i + 2 < text.size(); i++) {
        if (text[i] == '"')
            is_quoted = !is_quoted;
        if (is_quoted)
            continue;
        depth += (text[i] == '(') - (text[i] == ')');
        const bool is_blank = text[i] == ' ' || text[i] == '\t' || text[i] == '\n';
        if (is_blank && depth == 0 && text[i + 1] == '-' &&
            (text[i + 2] == '-' || IsLetter(text[i + 2]))) {
            AddTrimmed(text.substr(start, i - start), options);
            start = i;
        }
    }
    AddTrimmed(text.substr(start), options);
}

/* Programs name an architecture to get more than NVRTC's default, and often one that NVRTC has
 * dropped since. The library compiles for the device itself, so only a name such as sm_90a, whose
 * letter asks for further instructions, is passed on. */
inline std::vector<std::string> PortOptions(const std::vector<std::string> &given) {
    std::vector<std::string> split;
    for (const std::string &text : given)
        SplitOptions(text, split);
    std::vector<std::string> ported;
    for (size_t i = 0; i < split.size(); i++) {
        std::string option = split[i];
        const std::string name = option.substr(0, option.find_first_of("= "));
        const bool is_architecture = name == "-arch" || name == "--gpu-architecture";
        if (is_architecture && option == name && i + 1 < split.size())
            option += "=" + split[++i];
        if (!is_architecture || IsLetter(option.back()))
            ported.push_back(option);
    }
    return ported;
}

inline bool MayHaveChecks(const std::vector<std::string> &options) {
#ifdef _MSC_VER
#pragma warning(suppress : 4996) /* it calls getenv unsafe */
#endif
    const bool has_variable = std::getenv("CLCUDA_CHECK") != nullptr;
    return has_variable || std::count(options.begin(), options.end(), "-clcuda-check") != 0;
}

} // namespace detail
} // namespace CLCudaAPI

#endif
