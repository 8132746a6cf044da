/* Checks that count their failures and go on, and the objects that most tests need. */
#ifndef CLCUDAAPI_TEST_HARNESS_HPP
#define CLCUDAAPI_TEST_HARNESS_HPP

#include <clcuda/clcudaapi.hpp>

namespace test {

using namespace CLCudaAPI;

struct Tally {
    int checks, failures;
};

inline Tally &tally() {
    static Tally counts = {0, 0};
    return counts;
}

inline void expect(bool holds, const char *file, int line, const std::string &text) {
    tally().checks++;
    tally().failures += !holds;
    if (!holds)
        std::printf("%s:%d: FAILED: %s\n", file, line, text.c_str());
}

inline bool contains(const std::string &text, const std::string &part) {
    return text.find(part) != std::string::npos;
}

template <typename Exception, typename Action>
void expect_throw(const char *file, int line, const std::string &part, Action action) {
    std::string message = "nothing was thrown";
    try {
        action();
    } catch (const Exception &error) {
        message = error.what();
    }
    expect(contains(message, part), file, line, "expected '" + part + "', but got: " + message);
    expect(!clcuda_last_error(), file, line, "the error is still recorded");
}

#define EXPECT(...) test::expect((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
/* The statement throws that type, with `part` in its message. */
#define EXPECT_THROW(type, part, ...)                                                              \
    test::expect_throw<type>(__FILE__, __LINE__, part, [&] { static_cast<void>(__VA_ARGS__); })

struct Bench {
    Platform platform{0};
    Device device{platform, 0};
    Context context{device};
    Queue queue{context, device};
};

template <typename T> std::vector<T> contents(const Queue &queue, const Buffer<T> &buffer) {
    std::vector<T> host(buffer.GetSize() / sizeof(T));
    buffer.Read(queue, host.size(), host);
    return host;
}

using Ints = std::vector<int>;
using Strings = std::vector<std::string>;

} // namespace test

#endif
