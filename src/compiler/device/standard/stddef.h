// <stddef.h>, <stdio.h>, <stdlib.h> and <string.h>. Their types and functions are built in.
#define NULL 0
#ifdef __EDG__ // NVRTC
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#else
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define EOF (-1)
