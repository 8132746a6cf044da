// What <cstdint> has beyond <stdint.h>.
namespace std {
#define CLCUDA_BOTH_SIGNS(name)                                                                    \
    using ::name;                                                                                  \
    using ::u##name;
#define CLCUDA_OF_WIDTH(bits)                                                                      \
    CLCUDA_BOTH_SIGNS(int##bits##_t)                                                               \
    CLCUDA_BOTH_SIGNS(int_least##bits##_t) CLCUDA_BOTH_SIGNS(int_fast##bits##_t)
CLCUDA_OF_WIDTH(8)
CLCUDA_OF_WIDTH(16)
CLCUDA_OF_WIDTH(32)
CLCUDA_OF_WIDTH(64)
CLCUDA_BOTH_SIGNS(intptr_t)
CLCUDA_BOTH_SIGNS(intmax_t)
using ::size_t;
} // namespace std
