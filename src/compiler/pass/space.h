/* What the files that infer address spaces share. space.c says how they work together. */
#ifndef CLT_SPACE_H
#define CLT_SPACE_H

#include "compiler/pass/passes.h"

/* The space among these qualifiers, with CLT_SAID_PRIVATE for none. */
static inline unsigned clt_space_bit(unsigned qualifiers) {
    return qualifiers & CLT_SPACES ? qualifiers & CLT_SPACES : CLT_SAID_PRIVATE;
}

/* to_global and its kin. */
static inline bool clt_asks_for_space(const clt_node *node) {
    return node->kind == CLT_BUILTIN && node->type->kind == CLT_POINTER && node->builtin->name &&
           clc_starts_with(node->builtin->name, "to_");
}

/* Through its first pointer. */
static inline bool clt_builtin_writes(const clt_node *call) {
    const char *name = call->builtin->name ? call->builtin->name : "";
    return !clc_starts_with(name, "vload") && !clc_has_word("prefetch __clcuda_assert", name) &&
           !clt_asks_for_space(call);
}

static inline bool clt_is_atomic_builtin(const clt_node *call) {
    return call->builtin->name && clc_starts_with(call->builtin->name, "atom");
}

/* ---- space_graph.c: unknowns, and what is learnt by making two of them one ---- */

/* What has been seen of the pointers into a space. */
typedef enum clt_sighting {
    CLT_ORIGIN,  /* says which space it is */
    CLT_MEETING, /* of two pointers, whose spaces the caller may decide */
    CLT_ACCESSED,
    CLT_WRITTEN,
    CLT_WRITTEN_ATOMICALLY,
    CLT_MADE_UP, /* from an integer of no known origin */
    CLT_PUNNED,  /* stored where another type may overwrite it */
    CLT_SIGHTINGS
} clt_sighting;

typedef struct clt_mention {
    const char *name; /* NULL: there is no such mention. "" has no name. */
    clc_place place;
} clt_mention;

typedef struct clt_space {
    struct clt_space *same;
    unsigned known;  /* bits from clt_space_bit; or 0 */
    unsigned chosen; /* likewise, for the copy of its function that is being worked on */
    unsigned number; /* in its scheme, from 1; or 0 */
    bool is_given;   /* by the caller */
    /* It cannot become mixed: it is an object's own, or others see the pointers into it. */
    bool is_fixed;
    clt_mention seen[CLT_SIGHTINGS];
} clt_space;

typedef struct clt_contents clt_contents;

/* An object, as an lvalue names it or as a pointer points to it. */
typedef struct clt_referent {
    clt_space *where;
    clt_contents *what;
} clt_referent;

typedef struct clt_part {
    size_t offset;
    clt_contents *contents;
    struct clt_part *next, *branches[2]; /* a list, and a tree to search */
} clt_part;

/* The pointers that an object holds, whatever its type. An array is like one of its elements. */
struct clt_contents {
    clt_contents *same;
    clt_referent target; /* of the pointer at offset 0, if one is known to be there */
    clt_part *parts, *root;
    bool is_outside; /* the host can fill it, so its pointers are global and point to the like */
    bool is_given;
    unsigned number;
    const clt_record *expanded_as;
    struct {
        const clt_record *original;
        clt_record *copy;
        unsigned turn;
    } typed; /* space_type.c's memory */
};

typedef struct clt_spaces {
    clt_space **items;
    size_t count;
} clt_spaces;

typedef struct clt_contents_list {
    clt_contents **items;
    size_t count;
} clt_contents_list;

/* The work on one function. Errors are at `tree->place`. */
typedef struct clt_solver {
    clt_tree *tree;
    const char *subject; /* the name of what is being given a value, for messages */
    bool is_binding;     /* arguments to parameters, which come first in each pair */
    bool *moves_tables; /* if there is one, it is set where constant and global meet, as no error */
    clt_spaces doubtful;      /* that cannot be judged until no more will be learnt */
    struct clt_pair *pending; /* contents that are still to be made one */
    struct clt_cast *casts;   /* of integers to pointers */
} clt_solver;

/* All that a function's callers can tell of its unknowns. */
typedef struct clt_scheme {
    clt_contents_list roots, contents;
    clt_spaces spaces;
} clt_scheme;

clt_space *clt_new_space(clt_solver *solver);
clt_space *clt_known_space(clt_solver *solver, unsigned qualifiers, clt_mention origin);
clt_space *clt_fixed_space(clt_solver *solver, unsigned qualifiers, clt_mention origin);
/* For a new pointer into the space, which may become mixed even if that may not. */
clt_space *clt_loosened(clt_solver *solver, clt_space *space);
clt_contents *clt_new_contents(clt_solver *solver);
clt_referent clt_new_referent(clt_solver *solver);
clt_contents *clt_outside_contents(clt_solver *solver, clt_mention origin);
clt_space *clt_find_space(clt_space *space);
clt_contents *clt_find_contents(clt_contents *contents);
/* These two make what is not there yet. */
clt_contents *clt_part_at(clt_solver *solver, clt_contents *contents, size_t offset);
clt_referent clt_target_of(clt_solver *solver, clt_contents *contents);

void clt_mention_space(clt_solver *solver, clt_space *space, clt_sighting sighting,
                       const char *name);
void clt_unify_spaces(clt_solver *solver, clt_space *first, clt_space *second);
void clt_unify_contents(clt_solver *solver, clt_contents *first, clt_contents *second);
void clt_unify(clt_solver *solver, clt_referent first, clt_referent second);

/* Ends the work on a function. */
clt_scheme clt_generalize(clt_solver *solver, clt_contents_list roots);
/* New unknowns, item for item. What was seen of them is put down to `blame`, unless that is NULL.
 */
clt_scheme clt_instantiate(clt_solver *solver, const clt_scheme *scheme, const clt_mention *blame);

/* ---- space_object.c ---- */

/* Makes all the unknowns that decide the type, so that whoever else has the object agrees. */
void clt_expand(clt_solver *solver, const clt_type *type, clt_contents *contents);
/* A value is what it points to if it is a pointer, and otherwise has only contents. */
clt_referent clt_load_from(clt_solver *solver, const clt_type *type, clt_contents *from);
void clt_store_in(clt_solver *solver, const clt_type *type, clt_contents *to, clt_referent value);
/* Through another type, the pointers in an object can change unseen. */
void clt_recast(clt_solver *solver, const clt_type *from, const clt_type *to,
                clt_contents *contents);
/* The pointers whose spaces are still unknown become global. */
void clt_leave_to_host(clt_solver *solver, const clt_type *type, clt_contents *contents,
                       clt_mention origin);

/* ---- space_integer.c ---- */

/* Of an integer: the pointer that it was made from. NULL for any other number. */
typedef struct clt_provenance clt_provenance;

clt_provenance *clt_provenance_of(clt_solver *solver, clt_referent referent);
/* A variable, whose own starts as NULL, is given a value. */
void clt_hold_provenance(clt_solver *solver, clt_provenance **held, clt_provenance *value);
clt_provenance *clt_combine_provenance(const clt_node *operation, clt_provenance *left,
                                       clt_provenance *right);
clt_referent clt_cast_to_pointer(clt_solver *solver, const clt_provenance *address);
/* At the end of a function, when all that its variables are given is known. */
void clt_settle_casts(clt_solver *solver);

/* ---- space_fault.c ---- */

_Noreturn void clt_refuse_meeting(const clt_solver *solver, const clt_space *first,
                                  const clt_space *second);
/* Refuses what has been seen and cannot be. `is_final`: no more will be learnt. */
void clt_check_space(const clt_solver *solver, const clt_space *space, bool is_final);

/* ---- space_infer.c ---- */

/* Of a node: the object that it is, or that it points to if it is a pointer's value. */
typedef struct clt_finding {
    const clt_type *type; /* as it was */
    clt_referent referent;
} clt_finding;

typedef struct clt_call_site {
    clt_function *callee;
    clt_spaces spaces; /* that stand for those of its scheme */
    clc_place place;
} clt_call_site;

/* What is known of a function, or of a variable in the program. The lists have the parameters and
 * the temporaries first, and then each node after its operands. */
typedef struct clt_summary {
    clt_scheme scheme; /* its first root is the result, or the variable */
    struct {
        clt_finding *items;
        size_t count;
    } findings;
    struct {
        clt_call_site *items;
        size_t count;
    } calls;
    bool is_taken; /* the function itself serves as one of its copies */
} clt_summary;

static inline bool clt_has_finding(const clt_node *node) {
    return node->type && (node->is_lvalue || clt_holds_pointers(node->type));
}

/* By the number of the entity. `moves_tables` is the solver's. */
clt_summary **clt_summarize(clt_tree *tree, clt_functions callees_first, bool *moves_tables);

/* ---- space_type.c ---- */

/* Makes generic pointers in the records global. Each other combination then gets a copy. */
void clt_settle_records(clt_tree *tree);
/* What is unknown to the end is only ever null, and is taken for global. */
unsigned clt_chosen_space(clt_space *space);
const clt_type *clt_in_space(clt_tree *tree, const clt_type *type, unsigned space);
/* These give the nodes their types. `turn` is new for each choice of spaces, and `callees` has a
 * function for each call site. */
void clt_type_function(clt_tree *tree, clt_function *function, const clt_summary *summary,
                       clt_function *const *callees, unsigned turn);
void clt_type_variable(clt_tree *tree, clt_variable *variable, const clt_summary *summary,
                       unsigned turn);

/* ---- space_mixed.c ---- */

/* For the ADDRESS or DECAY of an object that has one space. */
clt_node *clt_mixed_address(clt_tree *tree, clt_node *address);
/* A choice among copies of `use`, in which no operand is mixed. `spaces` has those of each operand,
 * and `finish` gets each copy. */
clt_node *clt_use_in_each_space(clt_tree *tree, clt_node *use, const unsigned *spaces,
                                clt_rule *finish);

/* ---- space_choice.c, space_reuse.c: rewrites that keep spaces apart ---- */

/* Adds a step that keeps the value in a temporary, from which it is then read. */
void clt_work_out_first(clt_tree *tree, clt_node **value, clt_nodes *steps);
void clt_move_uses_into_choices(clt_tree *tree, clt_functions callees_first);
void clt_split_reused_pointers(clt_tree *tree, clt_functions functions);

#endif
