/* Shared buffers. With SVM each is a cl_mem over a coarse-grained allocation, so that it serves in
 * every command and has an address too. Without, it is a buffer that the driver keeps on the host.
 */
#include "opencl/opencl.h"

#include <stdlib.h>

enum {
    DEVICE_SVM_CAPABILITIES = 0x1053,
    SVM_COARSE_GRAIN_BUFFER = 1,
    KERNEL_SVM_POINTERS = 0x11b6
};

bool clc_cl_has_svm(cl_device_id device, const clcuda_device_info *info) {
    cl_bitfield kinds = 0;
    return clc_cl_2.SVMAlloc && info->version_major >= 2 &&
           !clc_cl.GetDeviceInfo(device, DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL) &&
           (kinds & SVM_COARSE_GRAIN_BUFFER);
}

/* clSVMAlloc gives no reason. A lost device shows in the next command. */
static clcuda_status allocate(const clc_cl_context *context, size_t bytes, void **address) {
    *address = clc_cl_2.SVMAlloc(context->context, CL_MEM_READ_WRITE, bytes, 0);
    if (*address)
        return CLCUDA_OK;
    CLC_TRY(CLC_CL(Flush, context->chores));
    return clc_cl_check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
}

/* Drivers refuse an empty list, so the first entry is memory that stays to the end. The caller
 * holds the lock. */
static clcuda_status add_to_list(clc_cl_context *context, void *address) {
    clc_cl_reachable *all = &context->reachable;
    void **grown = realloc(all->addresses, (all->count + 2) * sizeof *grown);
    if (!grown)
        return CLC_NO_MEMORY();
    all->addresses = grown;
    if (!all->count) {
        CLC_TRY(allocate(context, sizeof(cl_long16), &grown[0]));
        all->count = 1;
    }
    grown[all->count++] = address;
    all->changes++;
    return CLCUDA_OK;
}

static clcuda_status create_over_svm(clc_cl_context *context, size_t bytes, cl_mem_flags access,
                                     clc_shared *shared) {
    CLC_TRY(allocate(context, bytes, &shared->address));
    cl_mem buffer = NULL;
    clcuda_status status = clc_cl_buffer_create(context, access | CL_MEM_USE_HOST_PTR, bytes,
                                                shared->address, &buffer);
    shared->memory = (clc_memory)buffer;
    if (!status) {
        clc_lock(&context->reachable.lock);
        status = add_to_list(context, shared->address);
        clc_unlock(&context->reachable.lock);
    }
    if (status)
        clc_cl_shared_destroy(context, shared);
    return status;
}

clcuda_status clc_cl_shared_create(void *native, size_t bytes, unsigned flags, clc_shared *shared) {
    clc_cl_context *context = native;
    *shared = (clc_shared){0};
    if (clc_offers_feature(&context->spec->info, CLCUDA_FEATURE_SHARED_ADDRESSES))
        return create_over_svm(context, bytes, clc_cl_access(flags), shared);
    cl_mem buffer = NULL;
    CLC_TRY(clc_cl_buffer_create(context, clc_cl_access(flags) | CL_MEM_ALLOC_HOST_PTR, bytes, NULL,
                                 &buffer));
    shared->memory = (clc_memory)buffer;
    return CLCUDA_OK;
}

void clc_cl_shared_withdraw(void *native, const clc_shared *shared) {
    clc_cl_reachable *all = &((clc_cl_context *)native)->reachable;
    clc_lock(&all->lock);
    for (size_t i = all->count; i-- > 1;) {
        if (all->addresses[i] != shared->address)
            continue;
        all->addresses[i] = all->addresses[--all->count];
        all->changes++;
        break;
    }
    clc_unlock(&all->lock);
}

void clc_cl_shared_destroy(void *native, const clc_shared *shared) {
    const clc_cl_context *context = native;
    if (shared->memory)
        clc_cl.ReleaseMemObject(clc_cl_mem(shared->memory));
    if (shared->address)
        clc_cl_2.SVMFree(context->context, shared->address);
}

clcuda_status clc_cl_tell_reachable(clc_cl_context *context, cl_kernel kernel, uint64_t *changes) {
    clc_cl_reachable *all = &context->reachable;
    clc_lock(&all->lock);
    const clcuda_status status =
        clc_cl_check(clc_cl_2.SetKernelExecInfo(kernel, KERNEL_SVM_POINTERS,
                                                all->count * sizeof(void *), all->addresses),
                     "clSetKernelExecInfo");
    if (!status)
        *changes = all->changes;
    clc_unlock(&all->lock);
    return status;
}

void clc_cl_close_reachable(clc_cl_context *context) {
    clc_cl_reachable *all = &context->reachable;
    if (all->count)
        clc_cl_2.SVMFree(context->context, all->addresses[0]);
    free(all->addresses);
    clc_mutex_destroy(&all->lock);
}
