/* Answers to queries. */
#include "icd.h"

cl_int icd_reply_bytes(icd_reply reply, const void *data, size_t bytes) {
    if (reply.value && reply.capacity < bytes)
        return CL_INVALID_VALUE;
    if (reply.value && bytes)
        memcpy(reply.value, data, bytes);
    if (reply.size)
        *reply.size = bytes;
    return CL_SUCCESS;
}

cl_int icd_reply_text(icd_reply reply, const char *text) {
    return icd_reply_bytes(reply, text, strlen(text) + 1);
}

cl_int icd_reply_names(icd_reply reply, const cl_name_version *names, size_t count) {
    char *text = calloc(count + 1, sizeof names->name);
    if (!text)
        return CL_OUT_OF_HOST_MEMORY;
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), names[i].name);
    const cl_int code = icd_reply_text(reply, text);
    free(text);
    return code;
}
