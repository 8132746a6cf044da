/* What CUDA C declares and the tree has no place for: classes, overloaded functions, templates, and
 * the paths that name them. cxx.h has the functions that read and use these. */
#ifndef CLT_CXX_ENTITY_H
#define CLT_CXX_ENTITY_H

#include "compiler/parse/parser.h"

enum { CLT_CV = CLT_CONST | CLT_VOLATILE };

/* Of a template. For a value, `type` is the value's. */
typedef struct clt_argument {
    const clt_type *type;
    bool is_value;
    uint64_t number;
} clt_argument;

typedef struct clt_arguments {
    clt_argument *items;
    size_t count;
} clt_arguments;

/* ---- Types ---- */

typedef enum clt_class_kind {
    CLT_RECORD_CLASS,
    CLT_ENUM_CLASS,
    CLT_TWIN_CLASS, /* long long, or signed char */
    CLT_NULL_CLASS,
    CLT_BRACES_CLASS,
    CLT_CALLEE_CLASS,    /* a pointer to a function; see cxx_callee.c */
    CLT_OVERLOADS_CLASS, /* the name of several functions, until a type chooses one */
    CLT_TEMPLATE_CLASS,  /* a template, as the argument of another */
    /* The rest are placeholders: they stand in a template's pattern, for types and for values. */
    CLT_PARAMETER_CLASS,
    CLT_INSTANCE_CLASS, /* a class template, of which some argument is not known */
    CLT_UNKNOWN_CLASS   /* anything else that depends on a parameter */
} clt_class_kind;

/* The members that the compiler can write. */
typedef enum clt_special {
    CLT_DEFAULT_CONSTRUCTOR,
    CLT_COPY_CONSTRUCTOR,
    CLT_COPY_ASSIGNMENT,
    CLT_NOT_SPECIAL
} clt_special;

/* What is behind a type's `distinct`. */
typedef struct clt_class {
    clt_distinct distinct;
    clt_class_kind kind;
    const char *key;            /* the same only for the same type */
    size_t index;               /* of a parameter */
    bool is_template;           /* likewise */
    struct clt_template *named; /* by a CLT_TEMPLATE_CLASS */
    const clt_type *type;
    clt_parser *parser;
    clc_spelling *name;
    clt_scope *scope; /* has its members */

    struct clt_template *origin; /* of an instance */
    clt_arguments arguments;     /* of a pointer to a function: its parameters, then its result */
    const struct clt_form *form; /* where it is defined, if that is read only when it is needed */

    const clt_type *signature;   /* that a pointer to a function points to */
    clt_routines functions;      /* to which it can give a pointer: overloads, or a lambda's body */
    const struct clt_path *path; /* that names the overloads */

    struct {
        const struct clt_class **items;
        size_t count;
    } bases;
    struct {
        clt_packing *items;
        size_t count;
    } packings; /* of each member */
    clt_routines conversions;
    const clc_token *start;                /* of its definition */
    const clt_distinct *twin;              /* that an enum is said to be; or NULL */
    bool is_scoped;                        /* an enum */
    bool is_empty, is_aggregate, is_plain; /* the last: as C lays it out, even as a base */
    bool has_dependent_base, has_defaults;
    bool has_destructor;  /* it or a part declares one, which may turn out to do nothing */
    bool has_own_cleanup; /* its own is not known to do nothing */
    bool has_moves;       /* it or a part tells a move from a copy */
    bool has_mutable;     /* a field, at any depth */
    bool is_trivial[CLT_NOT_SPECIAL]; /* it does nothing, or copies bytes */
} clt_class;

/* NULL unless it is of that kind. */
static inline clt_class *clt_class_of(const clt_type *type, clt_class_kind kind) {
    clt_class *class = type->kind == CLT_ARRAY ? NULL : (clt_class *)type->distinct;
    return class && class->kind == kind ? class : NULL;
}

static inline const clt_type *clt_referent(const clt_type *type) {
    return type->reference ? type->of : type;
}

/* ---- Functions and templates ---- */

/* A function as C++ declares it, or a template of them. */
typedef struct clt_routine {
    clc_spelling *name;
    const char *shown;
    const clt_type *type; /* without `this` */
    clt_specifiers specifiers;
    clt_scope *home;
    clt_class *owner;
    const clc_token *declared_at;
    clc_place place;
    const clc_token *body; /* its "{", or the ":" before that; NULL if it has none */
    clt_scope *scope;      /* around the body */
    bool has_this, is_deleted, is_defaulted, is_library, has_c_linkage, is_specialized;
    clt_special special;
    struct clt_routine *inherited;     /* the constructor of a base that it stands for */
    const struct clt_closure *closure; /* of the lambda whose body it is */
    size_t address;                    /* 0 until that is taken */

    struct clt_template *template; /* that it is the pattern of */
    struct clt_routine *pattern;   /* that it is an instance of */
    const struct clt_form *form;   /* from which the instance was read */
    clt_arguments arguments;

    clt_function *function; /* once it is used */
    clc_place needed_at;
    bool is_read, is_wanted;
    bool is_searched, links_object; /* the second: it stores a pointer to its object in that */
} clt_routine;

typedef struct clt_parameter {
    clc_spelling *name;   /* or NULL */
    const clt_type *type; /* of a value; NULL for a type or a template */
    const clc_token *start, *fallback;
    bool is_template;
} clt_parameter;

/* One declaration that starts with "template <...>". */
typedef struct clt_form {
    struct {
        clt_parameter *items;
        size_t count;
    } parameters;
    clt_scope *scope;
    const clc_token *start, *end; /* of what follows the parameters */
    const clc_token *body;        /* of a class, from its bases on; NULL if it is only declared */
    /* If it is for only some instances: their arguments, and the "<" before those. */
    clt_arguments pattern;
    const clc_token *pattern_at;
} clt_form;

typedef struct clt_forms {
    const clt_form **items;
    size_t count;
} clt_forms;

typedef enum clt_template_kind {
    CLT_CLASS_TEMPLATE,
    CLT_ALIAS_TEMPLATE,
    CLT_VARIABLE_TEMPLATE,
    CLT_FUNCTION_TEMPLATE
} clt_template_kind;

typedef struct clt_template {
    clt_template_kind kind;
    clc_spelling *name;
    const char *shown;
    unsigned number;
    bool is_union;
    const clt_form *primary; /* the definition, or else the first declaration */
    clt_forms declarations, specializations;
    clt_forms outside_members;
    clt_scope *instances; /* by their arguments' key */
    struct {
        clt_class **items;
        size_t count;
    } completed;
} clt_template;

/* A name, with what may qualify it and follow it: ::a::b<1>::c<2>. */
typedef struct clt_path {
    const clc_token *token; /* of its last name */
    clc_spelling *name;
    clt_scope *qualifier;          /* or NULL */
    const clt_type *dependent;     /* the qualifier, if that is not known yet */
    clt_symbol *symbol;            /* NULL if it means nothing */
    const clt_type *type;          /* if it names one */
    const clt_type *converts_to;   /* as in "operator int" */
    const clc_token *arguments_at; /* NULL if it has none */
    clt_arguments arguments;
    bool names_constructor;
} clt_path;

typedef struct clt_callee {
    clt_routine *routine;
    const clt_type *pointer;
} clt_callee;

typedef struct clt_callees {
    clt_callee *items;
    size_t count;
} clt_callees;

#endif
