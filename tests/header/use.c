/* Compiled as pedantic C11 and as C++11. With -DHOST_POINTER it must not compile. */
#include <clcuda.h>
#include <clcuda/interop.h>
#include <clcuda/tuner.h>

clcuda_status launch_all(clcuda_kernel *k, clcuda_queue *q, clcuda_buffer *b, float *host);

clcuda_status launch_all(clcuda_kernel *k, clcuda_queue *q, clcuda_buffer *b, float *host) {
    const clcuda_range r = clcuda_range_1d(1, 0);
    enum mode { OFF, ON };
    const enum mode m = ON;
#ifdef _MSC_VER
    clcuda_event *event = NULL;
#else
    CLCUDA_AUTO(event) event = NULL;
#endif
    *host = 2;
    CLCUDA_LAUNCH(k, q, r);
    CLCUDA_LAUNCH_EVENT(k, q, &event, r, b, *host, 1.0, 'c', m, sizeof r, clcuda_arg_null());
#ifdef HOST_POINTER
    CLCUDA_LAUNCH(k, q, r, host);
#endif
    return CLCUDA_LAUNCH(k, q, r, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
                         20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
}
