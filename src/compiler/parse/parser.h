/* What the files of the parser share. It descends recursively, and checks types as it goes. These
 * read OpenCL C, and all that CUDA C has from C; cxx.h has the rest of that. */
#ifndef CLT_PARSER_H
#define CLT_PARSER_H

#include "compiler/parse/parse.h"

typedef enum clt_symbol_kind {
    CLT_IS_VALUE,
    CLT_IS_TYPE,
    CLT_IS_FUNCTION,
    CLT_IS_NAMESPACE, /* these three are C++'s */
    CLT_IS_TEMPLATE,
    CLT_IS_FIELD,
    CLT_IS_TAG,
    CLT_IS_LABEL
} clt_symbol_kind;

typedef struct clt_routines {
    struct clt_routine **items;
    size_t count;
} clt_routines;

typedef struct clt_symbol {
    clt_symbol_kind kind;
    bool is_mutable; /* a field */
    clc_spelling *name;
    struct clt_scope *scope;
    const clc_token *declared_at;
    union {
        clt_node *value;      /* a leaf */
        const clt_type *type; /* also of a tag; of a field, its class */
        clt_label *label;
        clt_routines overloads; /* in C++ */
        struct clt_scope *inner;
        struct clt_template *template;
    };
    struct clt_symbol *next;
} clt_symbol;

typedef enum clt_scope_kind {
    CLT_BLOCK_SCOPE,
    CLT_NAMESPACE_SCOPE,
    CLT_CLASS_SCOPE,
    CLT_TEMPLATE_SCOPE, /* the arguments of an instance */
    CLT_PATTERN_SCOPE,  /* the parameters of a template, which stand for anything */
    CLT_VIEW_SCOPE      /* shows the one in `used`, to what is defined outside that */
} clt_scope_kind;

/* It lasts after its end, since C++ comes back to bodies and templates. */
typedef struct clt_scope {
    clt_scope_kind kind;
    struct clt_scope *parent;
    clt_symbol **buckets;
    size_t bucket_count, count;

    const char *prefix;      /* of its members' full names */
    bool is_unnamed;         /* a namespace that other units cannot see */
    struct clt_class *owner; /* of a class's scope */
    struct {
        struct clt_scope **items;
        size_t count;
    } used;             /* namespaces that it uses, or its class's bases */
    size_t searched_in; /* the number of the latest search that came here */
} clt_scope;

/* What a spelling means in any scope. */
typedef struct clt_name {
    clt_function *function; /* in C: the unit's latest, in whatever scope it was declared */
    const struct clt_prototype *prototypes;
    bool has_read_prototypes;
    bool names_template; /* somewhere */
    bool is_suspect;     /* an error may have kept it from being declared */
} clt_name;

typedef struct clt_names {
    clt_name **items;
    size_t count;
} clt_names;

typedef struct clt_switch {
    clt_kind kind;
    clt_nodes cases;
    bool has_default;
} clt_switch;

/* Where the statement being read may jump. */
typedef struct clt_targets {
    clt_switch *cases;
    bool can_break, can_continue;
} clt_targets;

/* Where the parser stands in C++. */
typedef struct clt_surroundings {
    struct clt_routine *routine; /* whose body this is */
    const clc_token *horizon;    /* what is declared after it cannot be seen; or NULL */
    const clc_token *half_taken; /* a ">>" whose first half has closed a list */
    bool is_pattern;             /* a template's parameters have no arguments yet */
    bool is_in_angles;           /* a ">" ends the expression */
    bool is_unevaluated;         /* as in sizeof */
} clt_surroundings;

typedef struct clt_body {
    clt_scope *scope; /* has its labels */
    struct {
        clt_symbol **items;
        size_t count;
    } labels;
} clt_body;

typedef struct clt_parser {
    clt_tree *tree;
    const clt_parse_job *job;
    const clc_token *next, *last; /* `last` was just consumed, and takes the blame for errors */
    const clc_token *resume;      /* in the input, while `next` is among a pragma's words */
    struct clt_cxx *cxx;          /* NULL in OpenCL C */
    clt_surroundings around;

    clt_scope *scope;
    clt_scope *language_scope, *program_scope; /* the first is around the second */
    clt_names function_names;
    clt_body *body; /* of the function that is being read */
    clt_targets targets;
    size_t effect_count;                          /* of the assignments and calls so far */
    bool has_recovered;                           /* from an error */
    bool has_long_long, has_advised_of_long_long; /* the first: as a type */

    size_t next_pragma;
    bool has_half;
    size_t pack; /* 0: none */
    struct {
        size_t items[CLC_MAX_NESTING];
        size_t count;
    } saved_packs;
    struct {
        struct clt_pack_change {
            const clc_token *before;
            size_t pack;
        } * items;
        size_t count;
    } pack_changes;
} clt_parser;

#define CLT_FAIL_REDEFINED(tree, ...)                                                              \
    ((tree)->reader->met_redefinition = true, CLT_FAIL(tree, __VA_ARGS__))
#define CLT_WARN(tree, ...)                                                                        \
    clc_reader_remark((tree)->reader, (tree)->place, CLC_WARNING, __VA_ARGS__)

/* ---- token.c ---- */

typedef enum clt_keyword {
    CLT_NO_KEYWORD,
    CLT_OTHER_KEYWORD,
    CLT_ASSEMBLY_KEYWORD,
    CLT_MEASURE_KEYWORD,
    CLT_STORAGE_KEYWORD, /* these and the rest start a type */
    CLT_TYPE_KEYWORD,
    CLT_TAG_KEYWORD,
    CLT_ATTRIBUTE_KEYWORD,
    CLT_TYPE_OF_KEYWORD,
    CLT_QUALIFIER_KEYWORD,
    CLT_UNSUPPORTED_KEYWORD
} clt_keyword;

void clt_mark_keywords(clt_parser *parser);
clt_keyword clt_keyword_of(const clc_token *token);
unsigned clt_qualifier_of(const clc_token *token);

static inline bool clt_is_name(const clc_token *token) {
    return clc_kind(token) == CLC_TOKEN_NAME && !token->spelling->keyword;
}

static inline bool clt_at(const clt_parser *parser, const char *text) {
    return clc_is(parser->next, text);
}

static inline const clc_token *clt_take(clt_parser *parser) {
    parser->last = parser->next;
    parser->tree->place = parser->last->place;
    parser->next += clc_kind(parser->next) != CLC_TOKEN_END;
    return parser->last;
}

static inline bool clt_accept(clt_parser *parser, const char *text) {
    return clt_at(parser, text) && clt_take(parser);
}

/* New nodes and errors are at this token, until the next is taken. */
static inline clt_tree *clt_blame(clt_parser *parser, const clc_token *token) {
    parser->tree->place = token->place;
    return parser->tree;
}

static inline void clt_descend(clt_parser *parser) {
    clc_reader_descend(parser->tree->reader, parser->next->place);
}

static inline void clt_ascend(clt_parser *parser) {
    clc_reader_ascend(parser->tree->reader);
}

/* Where there is an error anyway: fails if the token is a word that C would take for a name. */
void clt_refuse_keyword_as_name(clt_parser *parser, const clc_token *token);
_Noreturn void clt_expected(clt_parser *parser, const char *what);
void clt_expect(clt_parser *parser, const char *text);
clc_spelling *clt_expect_name(clt_parser *parser);
/* Fails, also while probing, since `what` lies outside our subset of CUDA C. */
_Noreturn void clt_refuse_cxx(clt_parser *parser, const char *what);
/* Called after an opening bracket; consumes the one that closes it. */
void clt_skip_bracketed(clt_parser *parser);

/* ---- scope.c ---- */

clt_name *clt_meaning(clt_parser *parser, clc_spelling *spelling);

clt_scope *clt_new_scope(clt_parser *parser, clt_scope_kind kind, clt_scope *parent);
void clt_open_scope(clt_parser *parser);
void clt_close_scope(clt_parser *parser);

/* Among tags or labels if `like` is that, and else among the rest. By the rules of C. */
clt_symbol *clt_find_in(const clt_scope *scope, const clc_spelling *name, clt_symbol_kind like);
clt_symbol *clt_find(const clt_parser *parser, const clc_spelling *name, clt_symbol_kind like);

static inline clt_symbol *clt_symbol_of(const clt_parser *parser, const clc_spelling *name) {
    return clt_find(parser, name, CLT_IS_VALUE);
}

/* Gives the scope's symbol of that name, if it has one already. */
clt_symbol *clt_bind_in(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                        clt_symbol_kind kind);
/* These fail if it has. */
clt_symbol *clt_bind_new(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                         clt_symbol_kind kind);
clt_symbol *clt_bind_value(clt_parser *parser, clc_spelling *name, clt_node *value);

/* ---- recovery.c ---- */

/* Reads a statement or a declaration. After an error it skips the rest, and returns NULL. */
clt_node *clt_attempt(clt_parser *parser, clt_node *(*read)(clt_parser *parser));
/* Fails if what comes next, outside a function, can only start a statement. */
void clt_refuse_stray_statement(clt_parser *parser);
/* For a name that means nothing. `complaint` follows it in the message. */
_Noreturn void clt_refuse_unknown(clt_parser *parser, const clc_token *name, const char *complaint);

/* ---- pragma.c ---- */

/* Obeys those up to the next token. Returns the count for a loop that starts there, or 0. */
size_t clt_obey_pragmas(clt_parser *parser);
size_t clt_packing_here(clt_parser *parser); /* by #pragma pack; 0 if there is none */
void clt_require_half(clt_parser *parser);

/* ---- Types: attribute.c, specifier.c, declarator.c, record.c, enum.c ---- */

typedef struct clt_attributes {
    clt_packing packing;
    bool is_overloadable, is_never_inlined;
    size_t lanes, required_local[3], required_sub_group, resident_groups, most_work_items, unroll;
    const char *text; /* GNU's attributes as they are spelled, if the job keeps them; or NULL */
    /* What else a declarator of C++ says. */
    const struct clt_path *path; /* its name, if that is more than an identifier */
    unsigned object_qualifiers;  /* of a method */
    bool is_variadic;
} clt_attributes;

typedef struct clt_specifiers {
    const clt_type *type;
    const clc_token *type_word; /* the type's name, or its tag's keyword; or NULL */
    clt_attributes attributes;
    bool is_typedef, is_extern, is_static, is_inline, is_kernel;
    bool is_constexpr, is_explicit, is_friend, is_mutable;
    unsigned space; /* of a variable in CUDA C */
} clt_specifiers;

void clt_read_attributes(clt_parser *parser, clt_attributes *attributes);
/* Takes ext_vector_type out of the attributes, and applies it. */
const clt_type *clt_apply_lanes(clt_parser *parser, const clt_type *type,
                                clt_attributes *attributes);
/* Says once that OpenCL drivers give `long long` another size. */
void clt_note_long_long(clt_parser *parser);
bool clt_starts_type(clt_parser *parser, const clc_token *token);
unsigned clt_read_qualifiers(clt_parser *parser, clt_attributes *attributes);
clt_specifiers clt_read_specifiers(clt_parser *parser);
/* The stars, and a reference's sign, that start a declarator. */
const clt_type *clt_read_pointers(clt_parser *parser, const clt_type *base,
                                  clt_attributes *attributes);
/* An array or a function becomes a pointer. */
const clt_type *clt_as_parameter(clt_parser *parser, const clt_type *type);
clt_fields clt_read_parameters(clt_parser *parser, clt_attributes *attributes); /* after "(" */
/* The name is NULL if the declarator is abstract. */
clt_field clt_read_declarator(clt_parser *parser, const clt_type *base, clt_attributes *attributes);
const clt_type *clt_read_type_name(clt_parser *parser);
/* With a generic pointee, if the language has those and the type names no space. */
const clt_type *clt_pointer_to(clt_parser *parser, const clt_type *type);
void clt_add_member(clt_tree *tree, clt_record *record, clt_field member);
/* Not yet complete. `tag` is NULL if it has none. */
clt_type *clt_new_record(clt_tree *tree, const clc_spelling *tag, bool is_union);
const clt_type *clt_read_record(clt_parser *parser, bool is_union);
const clt_type *clt_read_enum(clt_parser *parser);
/* As in "enum colour : uchar"; NULL if none is given. */
const clt_type *clt_read_enum_base(clt_parser *parser);

typedef struct clt_enumerators {
    clt_symbol **items;
    size_t count;
} clt_enumerators;

/* From after the "{". Binds them in the current scope, and returns the type that holds them. */
const clt_type *clt_read_enumerators(clt_parser *parser, const clt_type *fixed,
                                     clt_attributes attributes, clt_enumerators *found);

/* ---- Declarations: declaration.c, function.c, variable.c, initializer.c ---- */

/* These return what has to happen where the declaration stands, or NULL. */
clt_node *clt_read_declaration(clt_parser *parser);
clt_node *clt_declare_variable(clt_parser *parser, clt_field field,
                               const clt_specifiers *specifiers);
clt_node *clt_compound_literal(clt_parser *parser, const clt_type *type);
void clt_declare_typedef(clt_parser *parser, clt_field field, size_t alignment);
bool clt_accept_static_assert(clt_parser *parser);
clt_function *clt_declare_function(clt_parser *parser, clt_field field,
                                   const clt_specifiers *specifiers);
/* Opens the body's scope, with a variable for each parameter of the function's type. */
void clt_enter_function(clt_parser *parser, clt_function *function);
void clt_define_function(clt_parser *parser, clt_function *function, clt_field field); /* at "{" */
/* Completes `*type` if it is an array of unknown length. */
clt_node *clt_read_initializer(clt_parser *parser, const clt_type **type);

/* ---- Statements: statement.c, label.c, assembly.c ---- */

/* Of an if, a loop or a switch. It is always a block. */
clt_node *clt_read_body(clt_parser *parser, clt_targets targets);
/* What is in its parentheses. `before` gets what C++ does there ahead of the test; it is NULL where
 * nothing may be declared. */
clt_node *clt_read_heading(clt_parser *parser, clt_nodes *before);
clt_node *clt_read_block(clt_parser *parser);                /* after "{", in the current scope */
clt_node *clt_read_statement_expression(clt_parser *parser); /* after "({" */
bool clt_at_label(const clt_parser *parser);
/* A named label, a case or a default; NULL if none comes next. */
clt_node *clt_accept_label(clt_parser *parser);
clt_node *clt_read_goto(clt_parser *parser);
void clt_check_cases(clt_parser *parser, clt_switch *cases);
void clt_check_labels(clt_parser *parser); /* at the end of a function */
clt_node *clt_read_assembly(clt_parser *parser);

/* ---- Expressions: literal.c, primary.c, expression.c, intrinsic.c, overflow.c ---- */

clt_node *clt_read_number(clt_parser *parser);
clt_node *clt_read_strings(clt_parser *parser);
clt_node *clt_read_primary(clt_parser *parser);
clt_node *clt_read_postfix(clt_parser *parser, clt_node *value);
clt_node *clt_read_member(clt_parser *parser, clt_node *value); /* after "." */
clt_node *clt_select_member(clt_parser *parser, clt_node *value, clc_spelling *name);
clt_node *clt_apply_subscript(clt_parser *parser, clt_node *base, clt_node *index);
clt_nodes clt_read_arguments(clt_parser *parser); /* after "(" */
clt_node *clt_read_intrinsic(clt_parser *parser); /* NULL if the next name is none */
clt_node *clt_read_overflow(clt_parser *parser);  /* after the "(" of __builtin_add_overflow */
clt_node *clt_read_conditional(clt_parser *parser);
clt_node *clt_read_assignment(clt_parser *parser);
clt_node *clt_read_expression(clt_parser *parser);
clt_node *clt_read_unevaluated(clt_parser *parser, clt_node *(*read)(clt_parser *parser));
clt_node *clt_read_integer_constant(clt_parser *parser, const char *what);
/* For each step of a chain of operators. */
clt_node *clt_within_depth(clt_tree *tree, clt_node *node);

/* ---- Their rules: conversion.c, operator.c, vector.c. Each reads its operands itself. ---- */

clt_node *clt_value_of(clt_parser *parser, clt_node *node);
clt_node *clt_discard(clt_parser *parser, clt_node *node);
/* Turns a bool into an int, which fills a vector with 1 and not with -1. */
clt_node *clt_as_number(clt_tree *tree, clt_node *value);
bool clt_converts(const clt_node *value, const clt_type *to);
/* As by assignment. `purpose` completes "cannot convert A to B in ...". */
clt_node *clt_coerce(clt_parser *parser, clt_node *value, const clt_type *to, const char *purpose);
clt_node *clt_cast(clt_parser *parser, clt_node *value, const clt_type *to);
clt_node *clt_condition(clt_parser *parser, clt_node *value);

clt_node *clt_apply_prefix(clt_parser *parser, char sign, clt_node *value);
clt_node *clt_apply_binary(clt_parser *parser, clt_operator op, clt_node *left, clt_node *right);
clt_node *clt_apply_choice(clt_parser *parser, clt_node *test, clt_node *yes, clt_node *no);
void clt_require_writable(clt_parser *parser, const clt_node *target);
clt_node *clt_apply_assignment(clt_parser *parser, clt_node *target, clt_node *value);
/* `kind` is CLT_UPDATE or CLT_POST_UPDATE. */
clt_node *clt_apply_update(clt_parser *parser, clt_node_kind kind, clt_operator op,
                           clt_node *target, clt_node *value);
/* For the "++" or "--" in `sign`. */
clt_node *clt_apply_step(clt_parser *parser, clt_node_kind kind, const clc_token *sign,
                         clt_node *target);

/* With `pad`, as in braces, missing lanes are zero. Without it, a lone scalar fills all lanes. */
clt_node *clt_vector_literal(clt_parser *parser, const clt_type *type, clt_nodes parts, bool pad);
clt_node *clt_select_lanes(clt_parser *parser, clt_node *vector, const char *selector);

/* ---- call.c ---- */

/* Chooses among the program's functions of that name and the builtins. */
clt_node *clt_call(clt_parser *parser, const clc_token *name, clt_nodes arguments);

#endif
