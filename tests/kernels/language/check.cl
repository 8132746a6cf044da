// Each kernel in this folder checks itself. It leaves the first failing line in out[0], and counts
// its checks in out[1]. `one` is 1, but the compiler cannot know that.
#define TEST(name) kernel void name(global int *out, int one)
#define CHECK(...) do { out[1]++; if (!(__VA_ARGS__) && !out[0]) out[0] = __LINE__; } while (0)
#define SAME(a, ...) CHECK(all((a) == (__VA_ARGS__)))
#define NEAR(a, b) CHECK(fabs((a) - (b)) <= 1e-5f * fabs(b))
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
