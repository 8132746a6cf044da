/* What the files of the translator share.
 *
 * It makes one pass over preprocessed OpenCL C, with no syntax tree: each expression yields its
 * type and its C++ text. Scalar code keeps its shape. Each operation on vectors becomes a call of a
 * small generated function that spells out the lanes, so the C++ compiler sees no operator
 * overloads and few templates. Users' names get a prefix, so none can clash with C++ or CUDA. */
#ifndef CLT_TRANSLATOR_H
#define CLT_TRANSLATOR_H

#include "compiler/signature.h"
#include "compiler/source/preprocess.h"
#include "translator/type.h"

/* Immutable C++ text: a leaf, or a pattern in which each '$' stands for the next part. */
typedef struct clt_code {
    const char *text;
    const struct clt_code **parts;
    size_t bytes;
    unsigned depth;
} clt_code;

typedef struct clt_swizzle clt_swizzle;

typedef struct clt_value {
    const clt_type *type;
    const clt_code *code;
    const clt_swizzle *swizzle; /* several lanes of an lvalue */
    const clt_code *constant;   /* what reading this lvalue gives, if that is fixed */
    const char *string;         /* its bytes, if it is a string that cannot change */
    uint64_t number;            /* if is_known; extended to 64 bits by its sign */
    bool is_lvalue, is_known, is_string_literal;
    bool is_static; /* fixed before the program runs */
} clt_value;

typedef struct clt_values {
    clt_value *items;
    size_t count;
} clt_values;

struct clt_swizzle {
    clt_value whole;
    unsigned char lanes[CLT_MAX_LANES];
};

typedef struct clt_function {
    const clt_type *type;
    const char *name, *cxx;
    clc_token declared;
    struct clt_function *overload; /* an earlier function of the same name */
    struct {
        struct clt_function **items;
        size_t count;
    } callees;
    const char *head, *body; /* NULL until it is defined */
    bool is_kernel, is_overloadable, is_reached;
    bool is_on_path; /* of calls that reach.c is following */
    size_t required_local[3], resident_groups;
    size_t static_local, reserved_local; /* bytes of __local variables, by where they are put */
} clt_function;

/* A constant at program scope, which `extern` lets functions use before its definition. */
typedef struct clt_global {
    const char *name, *cxx;
    const clt_type *type;    /* NULL until it is defined */
    const clt_type *used_as; /* by `use`, which came before the definition */
    clc_token use;
    struct clt_global *earlier;
} clt_global;

typedef enum clt_symbol_kind { CLT_IS_VALUE, CLT_IS_TYPE, CLT_IS_FUNCTION } clt_symbol_kind;

enum { CLT_PROGRAM_SCOPE = 1 }; /* 0 has the names that the language declares */

typedef struct clt_symbol {
    clt_symbol_kind kind;
    unsigned scope;
    clt_value value;      /* of a type, only the type; a function is in its spelling */
    clt_global *external; /* if `extern` declared it */
    struct clt_symbol **home, *shadowed, *previous;
} clt_symbol;

struct clt_translator {
    clc_reader *reader;
    const clc_preprocessed *input;
    const clc_token *next, *last; /* `last` was just consumed, and takes the blame for errors */
    unsigned flags;               /* clc_build_flag bits */
    bool signatures_only;         /* function bodies are skipped */

    unsigned scope, names_made;
    clt_symbol *newest;
    const clt_type *vectors[CLT_DOUBLE + 1][CLT_MAX_LANES + 1];
    struct {
        clt_function **items;
        size_t count;
    } functions;
    struct {
        const clt_record **items;
        size_t count;
    } records; /* as their definitions end */
    clt_global *globals;
    bool has_long_long, has_advised_of_long_long; /* the first: as a type */

    /* The function being read. */
    clt_function *function;
    clc_text temporaries, body;
    unsigned indent, loops;
    clt_kind switch_kind; /* what the innermost switch compares; void outside any */
    clc_token position;   /* where the compiler takes the body's next line to be */
    size_t next_pragma;
    const clc_token *resume; /* in the input, while `next` is among a pragma's words */

    /* The output, in this order. */
    clc_text library, types, helpers, constants;
    clc_text scratch;
    size_t bytes_written;
    bool library_indexed;
};

#define CLT_FAIL(t, ...) CLC_SYNTAX_ERROR((t)->reader, (t)->last, __VA_ARGS__)
#define CLT_FAIL_REDEFINED(t, ...) ((t)->reader->met_redefinition = true, CLT_FAIL(t, __VA_ARGS__))
#define CLT_FORMAT(t, ...) CLC_FORMAT((t)->reader, __VA_ARGS__)

/* ---- Tokens and scopes: scope.c ---- */

static inline bool clt_at(const clt_translator *t, const char *text) {
    return clc_is(t->next, text);
}

static inline const clc_token *clt_take(clt_translator *t) {
    t->last = t->next;
    t->next += clc_kind(t->next) != CLC_TOKEN_END;
    return t->last;
}

static inline bool clt_accept(clt_translator *t, const char *text) {
    return clt_at(t, text) && clt_take(t);
}

static inline void clt_descend(clt_translator *t) {
    clc_reader_descend(t->reader, t->next);
}

static inline void clt_ascend(clt_translator *t) {
    clc_reader_ascend(t->reader);
}

_Noreturn void clt_expected(clt_translator *t, const char *what);
void clt_expect(clt_translator *t, const char *text);
clc_spelling *clt_expect_name(clt_translator *t);
/* Called after an opening bracket; consumes the one that closes it. */
void clt_skip_bracketed(clt_translator *t);
void clt_open_scope(clt_translator *t);
void clt_close_scope(clt_translator *t);
/* `home` is a spelling's `symbol` or `tag`. */
clt_symbol *clt_bind(clt_translator *t, clt_symbol **home, clt_symbol_kind kind);
/* Fails if the scope has the name already. */
clt_symbol *clt_bind_value(clt_translator *t, clc_spelling *name, clt_value value);

/* ---- C++ text: code.c ---- */

const clt_code *clt_leaf(clt_translator *t, const char *text);
const clt_code *clt_compose(clt_translator *t, const char *pattern, const clt_code *const *parts);
#define CLT_CODE(t, pattern, ...) clt_compose(t, pattern, (const clt_code *const[]){__VA_ARGS__})
#define CLT_LEAF(t, ...) clt_leaf(t, CLT_FORMAT(t, __VA_ARGS__))
/* For text that becomes an operand. A leaf is always fit to be one. */
clt_value clt_parenthesise(clt_translator *t, clt_value value);
/* A user's name in ASCII, after `prefix`. Different names stay different. */
const char *clt_identifier(clt_translator *t, const char *prefix, const char *name);
const char *clt_unique_identifier(clt_translator *t, char prefix, const char *name);
const clt_code *clt_type_code(clt_translator *t, const clt_type *type);
/* "a, b, c" */
const clt_code *clt_list(clt_translator *t, const clt_value *values, size_t count);
void clt_write(clt_translator *t, clc_text *out, const clt_code *code);

/* What stands for argument `index` in the body of a helper. */
clt_value clt_helper_parameter(clt_translator *t, size_t index, const clt_type *type);
/* Calls a function with that body, which is defined once. A pure one may initialise constants. */
clt_value clt_call_helper(clt_translator *t, const char *hint, const clt_type *result,
                          const clt_value *args, size_t count, const clt_code *body, bool pure);

/* ---- Conversions and operators: conversion.c, operator.c ---- */

static inline clt_value clt_rvalue(const clt_type *type, const clt_code *code, bool is_static) {
    return (clt_value){.type = type, .code = code, .is_static = is_static};
}

static inline clt_value clt_lvalue(const clt_type *type, const clt_code *code) {
    return (clt_value){.type = type, .code = code, .is_lvalue = true};
}

clt_value clt_integer(clt_translator *t, clt_kind kind, uint64_t number);
uint64_t clt_wrap(clt_kind kind, uint64_t number);
/* Reads an lvalue, and turns an array into a pointer. The functions below do so themselves. */
clt_value clt_read(clt_translator *t, clt_value value);
bool clt_converts(const clt_value *value, const clt_type *to);
/* As by assignment. `purpose` completes "cannot convert A to B in ...". */
clt_value clt_convert(clt_translator *t, clt_value value, const clt_type *to, const char *purpose);
clt_value clt_cast(clt_translator *t, clt_value value, const clt_type *to);
clt_value clt_condition(clt_translator *t, clt_value value);

clt_value clt_unary(clt_translator *t, char op, clt_value value);
clt_value clt_binary(clt_translator *t, const char *op, clt_value left, clt_value right);
clt_value clt_choose(clt_translator *t, clt_value test, clt_value yes, clt_value no);
/* `op` is "" for a plain assignment, "+" for "+=", and so on. */
clt_value clt_assign(clt_translator *t, const char *op, clt_value target, clt_value value);
clt_value clt_step(clt_translator *t, const char *op, clt_value target, bool postfix);

/* ---- Objects: access.c ---- */

/* What C++ itself may read, write or update, for an lvalue that is not loose. */
const clt_code *clt_place(clt_translator *t, const clt_value *object);
const clt_code *clt_load(clt_translator *t, const clt_value *object);
/* Assignment with no check for const, as in an initialiser. */
const clt_code *clt_store(clt_translator *t, clt_value target, clt_value value);
clt_value clt_lane_of(clt_translator *t, clt_value vector, const clt_code *index);
clt_value clt_member(clt_translator *t, clt_value record, size_t index);
/* What to add to a C++ pointer to move it by `index` elements, which may have no size. */
clt_value clt_as_offset(clt_translator *t, clt_value index, const clt_type *element);

/* ---- Vectors: vector.c ---- */

/* Applies `pattern` to each lane. A scalar argument serves every lane, and a pointer to a vector
 * gives a pointer to each. With a scalar result, it is applied once, in place. */
clt_value clt_lanewise(clt_translator *t, const char *hint, const clt_type *result,
                       const clt_value *args, size_t count, const char *pattern, bool pure);
clt_value clt_vector_literal(clt_translator *t, const clt_type *type, clt_values parts, bool pad);
clt_value clt_select_lanes(clt_translator *t, clt_value vector, const char *selector);
/* The same lanes of another vector. */
clt_value clt_swizzle_of(clt_translator *t, clt_value whole, const unsigned char *lanes,
                         size_t count);
const clt_code *clt_store_lanes(clt_translator *t, clt_value target, clt_value value);

/* ---- Calls: call.c, builtin.c, named_builtin.c, printf.c, library.c ---- */

/* Chooses among the program's functions of that name, if `latest` is one, and the builtins. */
clt_value clt_call(clt_translator *t, const clc_spelling *name, clt_function *latest,
                   clt_values args);
/* How badly an argument fits a parameter: 0 for exactly, up to CLT_UNFIT for not at all. */
size_t clt_distance(const clt_value *arg, const clt_type *to);
#define CLT_UNFIT ((size_t)UINT32_MAX)

typedef enum clt_outcome { CLT_NO_SUCH_NAME, CLT_WRONG_ARGUMENTS, CLT_CALLED } clt_outcome;
/* Whether a builtin has this name and just these parameters. */
bool clt_is_builtin(clt_translator *t, const clc_spelling *name, const clt_fields *parameters);
/* Calls it if it fits the arguments better than `rival`, which may be NULL. */
clt_outcome clt_call_builtin(clt_translator *t, const clc_spelling *name, const clt_function *rival,
                             clt_values args, clt_value *result);
/* Whether parameters at these distances fit no argument worse than `rival`, and one better. */
bool clt_fits_better(const size_t *distances, const clt_function *rival, clt_values args);
/* Likewise for builtins whose names hold types, such as convert_int4_sat. */
clt_outcome clt_call_named_builtin(clt_translator *t, const char *name, const clt_function *rival,
                                   clt_values args, clt_value *result);
clt_value clt_call_printf(clt_translator *t, clt_values args);
/* The signatures of a function of the device library, to the end of their line; NULL if none. */
const char *clt_library_signatures(clt_translator *t, const clc_spelling *name);
/* Adds the library's cl_NAME to the output, with all that it needs. */
void clt_use(clt_translator *t, const char *name);

/* ---- The grammar: expression.c, specifier.c, record.c, layout.c, initializer.c,
 * declaration.c, variable.c, statement.c ---- */

clt_value clt_expression(clt_translator *t);
clt_value clt_assignment_expression(clt_translator *t);
clt_value clt_integer_constant(clt_translator *t, const char *what);

typedef struct clt_attributes {
    bool is_packed, is_overloadable;
    size_t alignment, required_local[3], resident_groups, unroll;
} clt_attributes;

typedef struct clt_specifiers {
    const clt_type *type;
    clt_attributes attributes;
    bool is_typedef, is_extern, is_static, is_kernel;
} clt_specifiers;

/* Says once that OpenCL drivers give `long long` another size. */
void clt_note_long_long(clt_translator *t);
void clt_mark_keywords(clt_translator *t);
bool clt_starts_type(clt_translator *t, const clc_token *token);
void clt_read_attributes(clt_translator *t, clt_attributes *attributes);
clt_specifiers clt_read_specifiers(clt_translator *t);
/* The name is NULL if the declarator is abstract. */
clt_field clt_read_declarator(clt_translator *t, const clt_type *base, clt_attributes *attributes);
const clt_type *clt_read_type_name(clt_translator *t);
const clt_type *clt_read_record(clt_translator *t, bool is_union);
const clt_type *clt_read_enum(clt_translator *t);
/* The index of the member that is `name`, or that is anonymous and holds it; else the count. */
size_t clt_find_member(const clt_record *record, const clc_spelling *name);
const char *clt_member_name(clt_translator *t, const clt_record *record, size_t index);
/* Completes the record. `each` has the attributes of each member. */
void clt_lay_out(clt_translator *t, clt_record *record, const clt_attributes *whole,
                 const clt_attributes *each);
void clt_write_records(clt_translator *t);

typedef struct clt_initializer clt_initializer;
/* Completes `*type` if it is an array of unknown length. */
const clt_initializer *clt_read_initializer(clt_translator *t, const clt_type **type);
const clt_value *clt_initializer_value(const clt_initializer *initializer); /* NULL: a list */
/* The bytes of an array of characters; NULL if they are not all known. */
const char *clt_initializer_string(clt_translator *t, const clt_initializer *initializer);
bool clt_initializer_is_static(const clt_initializer *initializer);
/* Appends it in braces, for a constant. */
void clt_write_initializer(clt_translator *t, clc_text *out, const clt_type *type,
                           const clt_initializer *initializer);
/* An expression that stores it in `target`. */
const clt_code *clt_initialize(clt_translator *t, clt_value target,
                               const clt_initializer *initializer);

void clt_declare_variable(clt_translator *t, const clc_token *where, clt_field field,
                          const clt_specifiers *specifiers);
void clt_check_globals(clt_translator *t); /* once all is read */
bool clt_accept_static_assert(clt_translator *t);
void clt_read_declaration(clt_translator *t);
void clt_read_block(clt_translator *t); /* after its "{", in the current scope */
/* Adds a line to the function's body, which diagnostics attribute to `where`. */
void clt_emit(clt_translator *t, const clc_token *where, const clt_code *code);

/* ---- reach.c, kernel.c ---- */

void clt_mark_reached(clt_translator *t);
void clt_check_kernel(clt_translator *t, const clt_function *kernel);
void clt_describe_kernel(clt_translator *t, const clt_function *kernel, clc_arena *arena,
                         clc_kernel_list *list);
void clt_write_entry(clt_translator *t, clc_text *out, const clt_function *kernel);

#endif
