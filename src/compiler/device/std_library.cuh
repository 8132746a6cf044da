// What <cstddef>, <cstdio>, <cstdlib> and <cstring> have beyond C's headers.
namespace std {
using ::abs;
using ::labs;
using ::llabs;
using ::memcpy;
using ::memset;
using ::size_t;
#ifndef __CLCUDA_PARSER__ // which has no heap, and finds printf in any namespace
using ::free;
using ::malloc;
using ::printf;
#endif
typedef decltype((char *)0 - (char *)0) ptrdiff_t;
typedef decltype(nullptr) nullptr_t;
} // namespace std
