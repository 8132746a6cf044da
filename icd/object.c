/* The life of an object: its reference count, and the callbacks for its end. */
#include "icd.h"

typedef struct icd_destructor {
    struct icd_destructor *earlier;
    union {
        void(CL_CALLBACK *of_context)(cl_context context, void *user);
        void(CL_CALLBACK *of_memory)(cl_mem memory, void *user);
    };
    void *user;
} destructor;

void *icd_create(icd_kind kind, size_t bytes, cl_context context, void (*dispose)(void *handle)) {
    icd_object *object = calloc(1, bytes);
    if (!object)
        return NULL;
    *object = (icd_object){&icd_dispatch, kind, 1, icd_hold(context), .dispose = dispose};
    pthread_mutex_init(&object->lock, NULL);
    return object;
}

void *icd_hold(void *handle) {
    icd_object *object = handle;
    if (object)
        atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return handle;
}

void icd_lock(void *handle) {
    icd_start_postponing();
    pthread_mutex_lock(&((icd_object *)handle)->lock);
}

void icd_unlock(void *handle) {
    pthread_mutex_unlock(&((icd_object *)handle)->lock);
    icd_end_postponing();
}

static void run_destructors(icd_object *object) {
    while (object->destructors) {
        destructor *latest = object->destructors;
        object->destructors = latest->earlier;
        if (object->kind == ICD_CONTEXT)
            latest->of_context((cl_context)object, latest->user);
        else
            latest->of_memory((cl_mem)object, latest->user);
        free(latest);
    }
}

void icd_drop(void *handle) {
    icd_object *object = handle;
    if (!object || atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return;
    run_destructors(object);
    if (object->dispose)
        object->dispose(object);
    icd_drop(object->context);
    pthread_mutex_destroy(&object->lock);
    free(object->properties);
    free(object);
}

cl_int icd_retain(void *handle, icd_kind kind) {
    ICD_TRY(icd_require(handle, kind));
    icd_hold(handle);
    return CL_SUCCESS;
}

cl_int icd_release(void *handle, icd_kind kind) {
    ICD_TRY(icd_require(handle, kind));
    icd_drop(handle);
    return CL_SUCCESS;
}

cl_int icd_require_in(cl_context context, const void *handle, icd_kind kind) {
    ICD_TRY(icd_require(handle, kind));
    if (((const icd_object *)handle)->context != context)
        return ICD_REFUSE(context, CL_INVALID_CONTEXT, "the call has objects of two contexts");
    return CL_SUCCESS;
}

cl_int icd_keep_properties(void *handle, const void *list, size_t pairs, size_t item_bytes) {
    icd_object *object = handle;
    if (!list)
        return CL_SUCCESS;
    object->property_bytes = (2 * pairs + 1) * item_bytes;
    object->properties = malloc(object->property_bytes);
    if (!object->properties)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(object->properties, list, object->property_bytes);
    return CL_SUCCESS;
}

void *icd_hand_over(void *handle, cl_int code, cl_int *errcode_ret) {
    if (errcode_ret)
        *errcode_ret = code;
    if (!code)
        return handle;
    icd_drop(handle);
    return NULL;
}

static cl_int add_destructor(void *handle, destructor wanted) {
    icd_object *object = handle;
    destructor *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    icd_lock(object);
    wanted.earlier = object->destructors;
    *added = wanted;
    object->destructors = added;
    icd_unlock(object);
    return CL_SUCCESS;
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *notify)(cl_context, void *), void *user) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    return notify ? add_destructor(context, (destructor){.of_context = notify, .user = user})
                  : CL_INVALID_VALUE;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK *notify)(cl_mem, void *),
                                        void *user) {
    ICD_TRY(icd_require(memory, ICD_MEMORY));
    return notify ? add_destructor(memory, (destructor){.of_memory = notify, .user = user})
                  : CL_INVALID_VALUE;
}
