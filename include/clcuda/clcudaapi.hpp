/* The C++11 interface of CLCudaAPI 9.0, on clcuda. Include this in place of clpp11.h or cupp11.h,
 * and link clcuda. doc/porting.md lists every difference.
 *
 * These rules hold for every class:
 *  - Copies of an object share it, and objects may be destroyed in any order.
 *  - A failure is an exception from errors.hpp. It leaves clcuda_last_error clear.
 *  - operator() lends the handle for the C API. A constructor from such a handle takes a reference
 *    of its own.
 *  - Sizes and offsets count elements, and only GetSize and the sizes of memories count bytes.
 */
#ifndef CLCUDA_CLCUDAAPI_HPP
#define CLCUDA_CLCUDAAPI_HPP

#include <clcuda/clcudaapi/buffer.hpp>
#include <clcuda/clcudaapi/device.hpp>
#include <clcuda/clcudaapi/errors.hpp>
#include <clcuda/clcudaapi/kernel.hpp>
#include <clcuda/clcudaapi/platform.hpp>
#include <clcuda/clcudaapi/program.hpp>
#include <clcuda/clcudaapi/queue.hpp>

/* Programs count on CLCudaAPI's headers to bring these. */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#endif
