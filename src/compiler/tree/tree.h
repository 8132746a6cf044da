/* A whole program as a typed tree. Its parts live in the reader's arena, and its functions run
 * under clc_reader_run. */
#ifndef CLT_TREE_H
#define CLT_TREE_H

#include "compiler/capabilities.h"
#include "compiler/tree/node.h"

typedef enum clt_linkage {
    CLT_INTERNAL,
    CLT_INLINE, /* other units may have a definition too */
    CLT_EXTERNAL
} clt_linkage;

/* What functions and variables have in common. It is the first member of both. */
typedef struct clt_entity {
    const char *name;
    const clt_type *type;
    clc_place place;
    unsigned number; /* unique in the tree */
    unsigned unit;
    clt_linkage linkage;
    bool is_defined, is_reached;
    bool is_on_path;               /* of uses that a pass is following */
    struct clt_entity *definition; /* of one that is only declared, once it is linked */
} clt_entity;

typedef enum clt_storage {
    CLT_ON_STACK,
    CLT_IN_GROUP,  /* __local */
    CLT_IN_PROGRAM /* __constant and __global */
} clt_storage;

typedef struct clt_variable {
    clt_entity entity;
    clt_storage storage;
    size_t alignment; /* from attributes, or 0 */
    /* What it starts with, folded: if it is in the program or never changes. Else NULL. */
    clt_node *start;
    clt_node *node;            /* the leaf that names it */
    clt_node *moved_to;        /* by a pass; or NULL */
    struct clt_variable *copy; /* in the latest copy of its function; or NULL */
    bool needs_no_rule;        /* its start is known to be only numbers */
    bool is_broadcast;         /* a table of which work-items read the same element together */
    bool is_dynamic;           /* extern __shared__ */
    bool is_symbol; /* of CUDA C: the host can open it by name, and write even a __constant__ */
    size_t offset;  /* in the block that stands for the program's variables */
} clt_variable;

typedef struct clt_variables {
    clt_variable **items;
    size_t count;
} clt_variables;

typedef struct clt_function {
    clt_entity entity;
    clt_variables parameters, temporaries;
    clt_node *body;
    struct clt_function *overload; /* an earlier function of the same name in its unit */
    bool is_kernel, is_overloadable, is_never_inlined;
    bool is_helper;              /* a pass made it, and it knows nothing of the launch */
    bool is_library;             /* the prelude of CUDA C has it */
    struct clt_routine *routine; /* what the parser of CUDA C knows of it */
    /* Of a kernel in CUDA C: its name in what is printed, and those by which the host opens it. */
    const char *symbol;
    clc_strings host_names;
    bool takes_shared, takes_variables; /* as its last parameters; see signature.h */
    size_t sampler_count;               /* of textures, in parameters before those two */
    const char *attributes;             /* as in clt_attributes' `text` */
    size_t required_local[3], required_sub_group, resident_groups;
    size_t most_work_items;              /* from __launch_bounds__, or 0 */
    size_t static_local, reserved_local; /* bytes of __local variables, by where they are put */
} clt_function;

typedef struct clt_functions {
    clt_function **items;
    size_t count;
} clt_functions;

struct clt_tree {
    clc_reader *reader;
    unsigned version;       /* of the language: 120 for 1.2 */
    clc_place place;        /* of new nodes, and of errors */
    clt_function *function; /* that is being read or rewritten; or NULL */
    unsigned unit;          /* that is being read */
    unsigned numbers_given;

    const clt_type *vectors[CLT_DOUBLE + 1][CLT_MAX_LANES + 1]; /* those that are used */
    struct {
        const clt_record **items;
        size_t count;
    } records, defined_records; /* as they are declared, and as their definitions end */
    clt_functions functions;
    clt_variables variables; /* those in the program */

    /* While CUDA C is read: makes an instance of a class template, when its size is first needed.
     */
    void (*complete_class)(const clt_type *type);

    bool is_cuda;           /* the source is CUDA C, and not OpenCL C */
    bool has_generic_space; /* a pointer that names no address space is generic, and not private */
    bool spares_registers;  /* so that each kernel takes the largest group that CUDA has */
    bool has_warps; /* barriers and warp functions work as in CUDA, whoever else comes to them */
    clc_barrier_care barrier_care;
    bool forbids_contraction;
    bool has_checks;
    bool has_no_doubles;  /* see pass/no_double.c */
    bool has_textures;    /* see pass/texture.c */
    bool asks_for_spaces; /* some pointer is asked where it points */
};

#define CLT_FAIL(tree, ...)                                                                        \
    clc_reader_fail((tree)->reader, (tree)->place, CLCUDA_ERROR_BUILD, __VA_ARGS__)
/* Follows "X is" in a message. */
#define CLT_OUTSIDE_SUBSET "outside the subset of CUDA C that runs on OpenCL and with checks"
#define CLT_FORMAT(tree, ...) CLC_FORMAT((tree)->reader, __VA_ARGS__)

/* Those that are in the program join the tree's list, as all functions do. */
clt_variable *clt_new_variable(clt_tree *tree, const char *name, const clt_type *type,
                               clt_storage storage);
clt_function *clt_new_function(clt_tree *tree, const char *name, const clt_type *type);
/* A variable that lasts as long as the current function. */
clt_variable *clt_new_temporary(clt_tree *tree, const clt_type *type);

static inline const char *clt_kernel_symbol(const clt_function *kernel) {
    return kernel->symbol ? kernel->symbol : kernel->entity.name;
}

/* In a group of a kernel in CUDA C, which may count on CUDA's own limit. */
static inline size_t clt_most_work_items(const clt_function *kernel) {
    enum { MOST_IN_BLOCK = 1024 };
    const size_t bound = kernel->most_work_items;
    return bound && bound < MOST_IN_BLOCK ? bound : MOST_IN_BLOCK;
}

static inline bool clt_is_read_only(const clt_variable *variable) {
    const unsigned qualifiers = clt_qualifiers(variable->entity.type);
    return !variable->is_symbol && (qualifiers & (CLT_CONST | CLT_CONSTANT));
}

#endif
