/* Runs one work-group, with a fiber for each work-item. */
#ifndef GROUP_H
#define GROUP_H

#include "module.h"

typedef struct group_job {
    const host_kernel *kernel;
    const void *const *parameters;
    unsigned lanes;
    host_index group_id, group_size, groups;
} group_job;

/* What a module reads its position from. */
const host_work_item *group_work_item(void);

/* NULL, or what went wrong. After a failure no group can run again, as on a lost GPU. */
const char *group_run(const group_job *given);

#endif
