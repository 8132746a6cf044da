/* What DLPack 1.0 has added, for builds with an older header. */
#ifndef CLC_TENSOR_H
#define CLC_TENSOR_H

#include <dlpack/dlpack.h>

enum { CLC_DL_BOOL = 6, CLC_DL_READ_ONLY = 1 };

#ifndef DLPACK_MAJOR_VERSION
typedef struct DLManagedTensorVersioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
} DLManagedTensorVersioned;
#endif

#endif
