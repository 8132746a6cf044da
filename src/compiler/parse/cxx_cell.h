/* The memory of the functions that run while a program is compiled. A function here fails if C++
 * would not take what it does for constant, or if the budget is spent. */
#ifndef CLT_CXX_CELL_H
#define CLT_CXX_CELL_H

#include "compiler/parse/cxx.h"

/* Where a pointer points: among `length` objects, or nowhere. */
typedef struct {
    struct clt_cell *run;
    size_t length, index;
} clt_cell_place;

/* An object, or a value. */
typedef struct clt_cell {
    const clt_type *type;
    clt_node *number;
    clt_cell_place target;
    struct clt_cell *parts; /* made when they are first needed, */
    const clt_node *start;  /* from this list or string, if there is one */
    bool has_value;         /* for parts that are not made yet: they are zero, but for `start` */
    bool is_unknown;        /* only the running program knows it */
    bool is_foreign;        /* it outlives this evaluation, which must not change it */
} clt_cell;

typedef struct clt_budget {
    clt_parser *parser;
    size_t steps_left;
} clt_budget;

static inline bool clt_spend(clt_budget *budget, size_t steps) {
    if (steps > budget->steps_left)
        return false;
    budget->steps_left -= steps;
    return true;
}

/* `folded` is NULL for zero. */
void clt_set_cell(clt_budget *budget, clt_cell *object, clt_node *folded);
bool clt_open_cell(clt_budget *budget, clt_cell *object); /* makes its parts */
/* Pointers to the object's parts stay good. */
bool clt_store_cell(clt_budget *budget, clt_cell *object, clt_cell *value);
/* The value shares the object's parts, until it is stored. `object` may be NULL. */
bool clt_load_cell(const clt_cell *object, clt_cell *out);
/* NULL unless there is an object of that type. */
clt_cell *clt_cell_at(clt_cell_place place, const clt_type *type);
/* As clt_fold gives one. What has no value becomes zero. */
clt_node *clt_cell_value(clt_budget *budget, clt_cell *value);

#endif
