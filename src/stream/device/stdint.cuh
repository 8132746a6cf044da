// <stdint.h> for the run-time compilers, which have none.
#pragma once
#if __has_include(<cuda/std/cstdint>) && !defined(__HIPCC_RTC__)
#include <cuda/std/cstdint> // first, because it defines the limits without asking
#endif
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
// As libcu++ and hiprtc declare them.
typedef long long int64_t;
typedef unsigned long long uint64_t;
#ifndef __HIPCC_RTC__
typedef long long intptr_t;
typedef unsigned long long uintptr_t;
#endif

#ifndef INT8_MAX
#define INT8_MAX 127
#define INT8_MIN (-128)
#define UINT8_MAX 255
#define INT16_MAX 32767
#define INT16_MIN (-32768)
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define INT32_MIN (-2147483647 - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807LL
#define INT64_MIN (-9223372036854775807LL - 1)
#define UINT64_MAX 18446744073709551615ULL
#endif
