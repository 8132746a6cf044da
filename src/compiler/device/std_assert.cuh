// <assert.h>. The macro is there without it, but NVRTC's has not seen the source's NDEBUG.
#ifdef NDEBUG
#undef assert
#define assert(condition) ((void)0)
#endif
