/* Which functions the kernels can reach. Only those go to the compiler. */
#include "translator/translator.h"

typedef struct {
    clt_function *function;
    size_t next_callee;
} visit;

static void check_call(clt_translator *t, const clt_function *caller, const clt_function *callee) {
    if (!callee->head)
        CLC_SYNTAX_ERROR(t->reader, &callee->declared, "'%s' is called by '%s' and never defined",
                         callee->name, caller->name);
    if (callee->reserved_local)
        CLC_SYNTAX_ERROR(t->reader, &caller->declared,
                         "calling the kernel '%s' is not supported, because it declares more than "
                         "48 KiB of __local memory",
                         callee->name);
    if (callee == caller)
        CLC_SYNTAX_ERROR(t->reader, &caller->declared,
                         "'%s' calls itself, and OpenCL C has no recursion", caller->name);
    /* It runs on CUDA and HIP while their small stack lasts, and programs rely on that. */
    if (callee->is_on_path)
        clc_reader_advise(t->reader, &caller->declared,
                          "'%s' calls '%s', which leads back to it; OpenCL C has no recursion, so "
                          "this may overflow the stack, and OpenCL drivers may refuse it",
                          caller->name, callee->name);
}

void clt_mark_reached(clt_translator *t) {
    visit *path = CLC_NEW_ARRAY(t->reader, visit, t->functions.count);
    for (size_t i = 0; i < t->functions.count; i++) {
        clt_function *kernel = t->functions.items[i];
        if (!kernel->is_kernel || !kernel->head || kernel->is_reached)
            continue;
        path[0] = (visit){kernel, 0};
        for (size_t length = 1; length;) {
            visit *top = &path[length - 1];
            clt_function *caller = top->function;
            caller->is_reached = true;
            caller->is_on_path = top->next_callee < caller->callees.count;
            if (!caller->is_on_path) {
                length--;
                continue;
            }
            clt_function *callee = caller->callees.items[top->next_callee++];
            check_call(t, caller, callee);
            if (!callee->is_reached)
                path[length++] = (visit){callee, 0};
        }
    }
}
