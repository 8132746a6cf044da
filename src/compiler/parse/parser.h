/* What the files of the parser share. It descends recursively, and checks types as it goes. */
#ifndef CLT_PARSER_H
#define CLT_PARSER_H

#include "compiler/parse/parse.h"

typedef enum clt_symbol_kind { CLT_IS_VALUE, CLT_IS_TYPE, CLT_IS_FUNCTION } clt_symbol_kind;

enum { CLT_PROGRAM_SCOPE = 1 }; /* 0 has the names that the language declares */

typedef struct clt_symbol {
    clt_symbol_kind kind;
    unsigned scope;
    union {
        clt_node *value; /* a leaf */
        const clt_type *type;
    };
    struct clt_symbol **home, *shadowed, *previous;
} clt_symbol;

/* What a spelling means. */
typedef struct clt_name {
    clt_symbol *symbol, *tag;
    clt_function *function; /* the unit's latest, in whatever scope it was declared */
    clt_label *label;       /* in the current function */
    const struct clt_prototype *prototypes;
    bool has_read_prototypes;
    bool is_suspect; /* an error may have kept it from being declared */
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

typedef struct clt_parser {
    clt_tree *tree;
    const clt_parse_job *job;
    const clc_token *next, *last; /* `last` was just consumed, and takes the blame for errors */
    const clc_token *resume;      /* in the input, while `next` is among a pragma's words */

    unsigned scope;
    clt_symbol *newest;
    clt_names function_names, label_names;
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
/* Called after an opening bracket; consumes the one that closes it. */
void clt_skip_bracketed(clt_parser *parser);

/* ---- scope.c ---- */

clt_name *clt_meaning(clt_parser *parser, clc_spelling *spelling);

static inline clt_symbol *clt_symbol_of(const clc_spelling *spelling) {
    const clt_name *name = spelling->meaning;
    return name ? name->symbol : NULL;
}

void clt_open_scope(clt_parser *parser);
void clt_close_scope(clt_parser *parser);
/* `home` is a name's `symbol` or `tag`. */
clt_symbol *clt_bind(clt_parser *parser, clt_symbol **home, clt_symbol_kind kind);
/* Fails if the scope has the name already. */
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
void clt_require_half(clt_parser *parser);

/* ---- Types: attribute.c, specifier.c, declarator.c, record.c, enum.c ---- */

typedef struct clt_attributes {
    clt_packing packing;
    bool is_overloadable, is_never_inlined;
    size_t lanes, required_local[3], required_sub_group, resident_groups, unroll;
} clt_attributes;

typedef struct clt_specifiers {
    const clt_type *type;
    clt_attributes attributes;
    bool is_typedef, is_extern, is_static, is_inline, is_kernel;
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
/* The name is NULL if the declarator is abstract. */
clt_field clt_read_declarator(clt_parser *parser, const clt_type *base, clt_attributes *attributes);
const clt_type *clt_read_type_name(clt_parser *parser);
const clt_type *clt_read_record(clt_parser *parser, bool is_union);
const clt_type *clt_read_enum(clt_parser *parser);

/* ---- Declarations: declaration.c, function.c, variable.c, initializer.c ---- */

/* These return what has to happen where the declaration stands, or NULL. */
clt_node *clt_read_declaration(clt_parser *parser);
clt_node *clt_declare_variable(clt_parser *parser, clt_field field,
                               const clt_specifiers *specifiers);
clt_node *clt_compound_literal(clt_parser *parser, const clt_type *type);
bool clt_accept_static_assert(clt_parser *parser);
clt_function *clt_declare_function(clt_parser *parser, clt_field field,
                                   const clt_specifiers *specifiers);
void clt_define_function(clt_parser *parser, clt_function *function, clt_field field); /* at "{" */
/* Completes `*type` if it is an array of unknown length. */
clt_node *clt_read_initializer(clt_parser *parser, const clt_type **type);

/* ---- Statements: statement.c, label.c, assembly.c ---- */

clt_node *clt_read_block(clt_parser *parser);                /* after "{", in the current scope */
clt_node *clt_read_statement_expression(clt_parser *parser); /* after "({" */
bool clt_at_label(const clt_parser *parser);
/* A named label, a case or a default; NULL if none comes next. */
clt_node *clt_accept_label(clt_parser *parser);
clt_node *clt_read_goto(clt_parser *parser);
void clt_check_cases(clt_parser *parser, clt_switch *cases);
void clt_check_labels(clt_parser *parser); /* at the end of a function */
clt_node *clt_read_assembly(clt_parser *parser);

/* ---- Expressions: literal.c, primary.c, expression.c, intrinsic.c ---- */

clt_node *clt_read_number(clt_parser *parser);
clt_node *clt_read_strings(clt_parser *parser);
clt_node *clt_read_primary(clt_parser *parser);
clt_node *clt_read_postfix(clt_parser *parser, clt_node *value);
clt_node *clt_read_member(clt_parser *parser, clt_node *value); /* after "." */
clt_nodes clt_read_arguments(clt_parser *parser);               /* after "(" */
clt_node *clt_read_intrinsic(clt_parser *parser);               /* NULL if the next name is none */
clt_node *clt_read_assignment(clt_parser *parser);
clt_node *clt_read_expression(clt_parser *parser);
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
