/* The nodes of the tree: expressions, initialisers and statements.
 *
 * Nothing is implied. An operand has just the type that its operation works in, and an lvalue
 * becomes a value only through a LOAD or a DECAY. A node with operands has one parent, so a pass
 * may change it in place. */
#ifndef CLT_NODE_H
#define CLT_NODE_H

#include "compiler/tree/type.h"

/* After each kind: its operands, and the member of the node's union that it uses. */
typedef enum clt_node_kind {
    /* ---- Lvalues. A part of a value that is no lvalue is none either. ---- */
    CLT_VARIABLE,    /* `variable` */
    CLT_STRING,      /* `bytes`, as many as its array type has */
    CLT_DEREFERENCE, /* pointer */
    CLT_INDEX,       /* pointer, integer */
    CLT_MEMBER,      /* record; `index` */
    CLT_LANE,        /* vector, integer */
    CLT_SWIZZLE,     /* vector; `lanes`. As an lvalue it is only ever a target. */
    CLT_COMPOUND,    /* initialiser; `variable`, the one that it fills */

    /* ---- Values. An operation on vectors works lane by lane. ---- */
    CLT_INTEGER,     /* `integer`, extended to 64 bits by its sign */
    CLT_DIGITS,      /* `bytes`: a float or double as the source spells it, with no suffix */
    CLT_FLOATING,    /* `floating`, which its type holds exactly */
    CLT_LOAD,        /* lvalue */
    CLT_DECAY,       /* array */
    CLT_ADDRESS,     /* lvalue */
    CLT_CONVERT,     /* value; anything may be converted to void */
    CLT_SPLAT,       /* scalar */
    CLT_JOIN,        /* scalars and vectors, whose lanes make up a vector; none for zeros */
    CLT_UNARY,       /* value; `op` */
    CLT_BINARY,      /* left, right; `op` */
    CLT_CHOOSE,      /* test, yes, no; a vector test chooses lanes by their top bits */
    CLT_COMMA,       /* any number, of which the last is the result */
    CLT_ASSIGN,      /* target, value */
    CLT_UPDATE,      /* target, right; `op`. As in "+=". */
    CLT_POST_UPDATE, /* likewise with a 1, but gives the old value */
    CLT_CALL,        /* arguments; `function` */
    CLT_BUILTIN,     /* arguments; `builtin` */
    CLT_PRINTF,      /* format, arguments */
    CLT_STATEMENTS,  /* statements, and last the result, or NULL for void */

    /* ---- Initialisers, which may also be any value. ---- */
    CLT_LIST,  /* for each part an initialiser, or NULL for zero; a union has one at most */
    CLT_PATCH, /* a value to start from or NULL, then for each part an initialiser or NULL. What is
                * NULL stays as it is. */

    /* ---- Statements, which have no type. Any expression may stand as one. ---- */
    CLT_BLOCK,    /* statements */
    CLT_SEQUENCE, /* statements, with no scope of their own */
    CLT_DECLARE,  /* an initialiser or NULL; `variable` */
    CLT_IF,       /* test, body, test, body, ... and maybe a last body for "else" */
    CLT_LOOP,     /* test or NULL, body, step or NULL; `unroll` */
    CLT_DO,       /* body, test; `unroll` */
    CLT_SWITCH,   /* integer, body */
    CLT_CASE,     /* none for "default", or an integer, or the two ends of a range */
    CLT_LABEL,    /* `label` */
    CLT_GOTO,     /* `label` */
    CLT_BREAK,
    CLT_CONTINUE,
    CLT_RETURN,  /* a value or NULL */
    CLT_ASSEMBLY /* lvalues for the outputs, then the inputs; `assembly` */
} clt_node_kind;

typedef enum clt_operator {
    CLT_MULTIPLY,
    CLT_DIVIDE,
    CLT_REMAINDER,
    CLT_ADD,
    CLT_SUBTRACT,
    CLT_SHIFT_LEFT, /* a shift's count is within the width already */
    CLT_SHIFT_RIGHT,
    CLT_BIT_AND,
    CLT_BIT_XOR,
    CLT_BIT_OR,
    CLT_LESS, /* from here to CLT_NOT they give a truth value */
    CLT_GREATER,
    CLT_AT_MOST,
    CLT_AT_LEAST,
    CLT_EQUAL,
    CLT_UNEQUAL,
    CLT_AND,
    CLT_OR,
    CLT_NOT, /* the unary ones */
    CLT_NEGATE,
    CLT_COMPLEMENT
} clt_operator;

/* A function of the device library. */
typedef struct clt_builtin {
    const char *symbol;
    /* Its template arguments, if any: a type, and then others. */
    const clt_type *type_argument;
    const char *other_arguments;
    const char *name; /* in OpenCL C; NULL for what only passes call */
    bool gives_truth; /* 1 in the library, and so -1 in a vector's lane */
    bool is_spaced;   /* its first operand says whether the next points to local memory */
    bool is_lanewise; /* it takes scalars, and is applied to every lane */
    bool is_launched; /* it takes the description of the launch first */
    bool is_masked;   /* it works among the lanes that are active */
} clt_builtin;

typedef struct clt_label {
    const char *name;
    clc_place defined_at, used_at; /* 0: it is not */
    /* In the latest copy of its function. */
    struct clt_label *copy;
    const struct clt_function *copied_for;
} clt_label;

typedef struct clt_assembly {
    const char *text;
    clc_strings constraints, clobbers; /* a constraint for each operand */
    size_t output_count;
    bool is_volatile;
    bool is_basic; /* it has no colon, so a '%' stands for itself */
} clt_assembly;

#define CLT_UNROLL_FULLY SIZE_MAX

typedef struct clt_node {
    clt_node_kind kind : 8;
    bool is_lvalue : 1;
    bool is_marked : 1;  /* for one pass at a time */
    bool is_copy : 1;    /* only while C++ is read: it is no longer the object that it came from */
    unsigned depth : 21; /* of the operators below it, as it was made */
    uint32_t count;
    clc_place place;
    const clt_type *type;
    union {
        uint64_t integer;
        double floating;
        const char *bytes;
        size_t index;
        uint64_t lanes; /* four bits each, from the lowest */
        clt_operator op;
        size_t unroll; /* 0: as the compiler likes */
        struct clt_variable *variable;
        struct clt_function *function;
        const clt_builtin *builtin;
        clt_label *label;
        const clt_assembly *assembly;
        const clc_token *brace; /* only while C++ is read: of a list that has no type yet */
    };
    struct clt_node *operands[];
} clt_node;

typedef struct clt_nodes {
    clt_node **items;
    size_t count;
} clt_nodes;

/* ---- node.c ---- */

/* With no `operands`, they are all NULL. */
clt_node *clt_new_node(clt_tree *tree, clt_node_kind kind, const clt_type *type,
                       clt_node *const *operands, size_t count);
#define CLT_NODE(tree, kind, type, ...)                                                            \
    clt_new_node(tree, kind, type, (clt_node *const[]){__VA_ARGS__},                               \
                 sizeof((clt_node *const[]){__VA_ARGS__}) / sizeof(clt_node *))
/* The same operation on other operands. */
clt_node *clt_remake(clt_tree *tree, const clt_node *node, clt_node *const *operands);
/* Counts against the source's limits. */
clt_node *clt_copy(clt_tree *tree, clt_node *node);

/* Whether `test` holds for the node or for any inside it. */
bool clt_holds(const clt_node *node, bool (*test)(const clt_node *node, const void *detail),
               const void *detail);

/* Returns the node, or what takes its place. Its operands have had their turn. */
typedef clt_node *clt_rule(clt_tree *tree, clt_node *node);
clt_node *clt_rewrite(clt_tree *tree, clt_node *node, clt_rule *rule);

/* ---- operation.c: these take operands that fit, add the conversions, and fold integers. ---- */

const char *clt_operator_text(clt_operator op); /* "+" */
const char *clt_operator_name(clt_operator op); /* "add" */

static inline bool clt_gives_truth(clt_operator op) {
    return op >= CLT_LESS && op <= CLT_NOT;
}

static inline bool clt_is_shift(clt_operator op) {
    return op == CLT_SHIFT_LEFT || op == CLT_SHIFT_RIGHT;
}

uint64_t clt_wrap(clt_kind kind, uint64_t number);
clt_node *clt_integer(clt_tree *tree, clt_kind kind, uint64_t number);
clt_node *clt_convert(clt_tree *tree, clt_node *value, const clt_type *to);
clt_node *clt_unary(clt_tree *tree, clt_operator op, clt_node *value);
clt_node *clt_binary(clt_tree *tree, clt_operator op, clt_node *left, clt_node *right);
/* `yes` and `no` have one type. */
clt_node *clt_choose(clt_tree *tree, clt_node *test, clt_node *yes, clt_node *no);
/* Of a function of the library that takes its arguments as they are. */
clt_node *clt_library_call(clt_tree *tree, clt_builtin builtin, const clt_type *result,
                           clt_node *const *arguments, size_t count);
/* The same bits as another type. */
clt_node *clt_reinterpret(clt_tree *tree, clt_node *value, const clt_type *to);
/* What an operation on vectors gives in one lane, where its operands have these. */
clt_node *clt_in_one_lane(clt_tree *tree, const clt_node *operation, clt_node *const *operands);

/* ---- object.c ---- */

/* `length` is without the NUL that follows the bytes. */
clt_node *clt_string(clt_tree *tree, const char *bytes, size_t length);
/* An object with no name, in the current function or else in the program. */
clt_node *clt_compound(clt_tree *tree, const clt_type *type, clt_node *initializer);
/* Reads an lvalue, turns an array into a pointer, and leaves a value as it is. */
clt_node *clt_load(clt_tree *tree, clt_node *node);
clt_node *clt_address(clt_tree *tree, clt_node *object);
clt_node *clt_dereference(clt_tree *tree, clt_node *pointer);
clt_node *clt_index(clt_tree *tree, clt_node *pointer, clt_node *index);
clt_node *clt_member(clt_tree *tree, clt_node *record, size_t index);
clt_node *clt_lane_at(clt_tree *tree, clt_node *vector, clt_node *index);
/* One lane gives a scalar. */
clt_node *clt_swizzle(clt_tree *tree, clt_node *vector, uint64_t lanes, size_t count);
clt_node *clt_assign(clt_tree *tree, clt_node *target, clt_node *value);

static inline unsigned clt_lane_number(uint64_t lanes, size_t index) {
    return (unsigned)(lanes >> 4 * index) & 15;
}

/* ---- floating.c ---- */

/* Rounds to the nearest value of the kind. */
clt_node *clt_floating(clt_tree *tree, clt_kind kind, double value);
/* The nearest float, or else double, to a literal with no suffix. */
double clt_read_digits(clt_tree *tree, const char *digits, clt_kind kind);
/* The float NAN of an OpenCL driver, whose bits are its own. */
clt_node *clt_drivers_nan(clt_tree *tree);
bool clt_is_drivers_nan(const clt_node *floating);
uint16_t clt_half_bits(double value);

/* ---- constant.c ---- */

/* Works out a value or an initialiser before the program runs; NULL if that cannot be done. The
 * result is made of literals, JOINs of scalars, LISTs and addresses of what lasts, and shares only
 * leaves with `node`. */
clt_node *clt_fold(clt_tree *tree, clt_node *node);
/* A folded pointer as the start of its object, and a step in bytes from there. */
clt_node *clt_flatten_address(clt_tree *tree, clt_node *folded);
/* The bytes that a pointer points to, if they are a string that cannot change; else NULL. */
const char *clt_fixed_string(clt_tree *tree, clt_node *pointer);

#endif
