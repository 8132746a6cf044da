/* A list that its members carry the links of. Joining and leaving take constant time. */
#ifndef CLC_LIST_H
#define CLC_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is in no list. */
typedef struct clc_link {
    struct clc_link *next, *previous;
} clc_link;

/* All zeros is empty. */
typedef struct clc_list {
    clc_link *first, *last;
} clc_list;

/* The `type` whose member `field` is at `link`, or NULL if that is. */
#define CLC_MEMBER(link, type, field) ((type *)clc_link_owner(link, offsetof(type, field)))

static inline void *clc_link_owner(clc_link *link, size_t offset) {
    return link ? (char *)link - offset : NULL;
}

static inline bool clc_list_has(const clc_list *list, const clc_link *link) {
    return link->previous || list->first == link;
}

static inline void clc_list_append(clc_list *list, clc_link *link) {
    *link = (clc_link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

/* Does nothing to a link that is in no list. */
static inline void clc_list_remove(clc_list *list, clc_link *link) {
    if (!clc_list_has(list, link))
        return;
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    *link = (clc_link){0};
}

#endif
