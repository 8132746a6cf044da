/* What the files that read CUDA C share. They lower C++ as they go, so the tree has none of it: a
 * reference is a pointer, a method takes its object first, and a base class is a member.
 *
 * Templates and the bodies of functions stay tokens until they are needed, and the parser then
 * goes back to them (clt_replay). Access is not checked. */
#ifndef CLT_CXX_H
#define CLT_CXX_H

#include "compiler/parse/cxx_entity.h"

typedef struct clt_cxx {
    clc_spelling *constructor, *destructor, *conversion; /* names that no source can spell */
    clt_function outside; /* takes the temporaries of what is in no function */
    clt_body no_body;
    clt_routines defined, wanted;   /* the second: whose bodies are to be read */
    clt_callees taken, dispatchers; /* the first: functions, by their addresses */
    size_t searches, nesting, replays;
    bool has_c_linkage, calls_builtin;
    struct {
        const clc_token *start, *end, *half_taken;
        const clt_scope *scope;
        clt_path path;
    } peeked; /* the latest path, since one is often read twice */
} clt_cxx;

/* Each use tries all overloads or specialisations, so that counts against the source's limits. */
static inline void clt_charge_tries(clt_parser *parser, size_t count) {
    clc_reader_charge(parser->tree->reader, parser->tree->place, count, 0);
}

/* ---- cxx_type.c ---- */

/* Gives a type an identity of its own. */
clt_class *clt_new_class(clt_parser *parser, clt_class_kind kind, clt_type *type,
                         const char *shown);
clt_class *clt_new_placeholder(clt_parser *parser, clt_class_kind kind, const char *shown,
                               const char *key);
const clt_type *clt_auto_type(void);
const clt_type *clt_twin_type(clt_kind kind);
const clt_type *clt_null_type(void);
const clt_type *clt_braces_type(void);
const clt_type *clt_reference_to(clt_parser *parser, const clt_type *type, clt_reference kind);
const clt_type *clt_dependent_array(clt_parser *parser, const clt_type *element,
                                    const clt_type *count);
/* Without the address space and alignment that one object has. */
const clt_type *clt_plain_type(clt_parser *parser, const clt_type *type);
/* The type of an object's value. */
const clt_type *clt_decayed(clt_parser *parser, const clt_type *type);
/* Whether it has a placeholder. */
bool clt_depends(const clt_type *type);
/* Their own qualifiers aside. */
bool clt_identical(const clt_type *first, const clt_type *second);
const char *clt_arguments_key(clt_parser *parser, clt_arguments arguments);
const char *clt_show_instance(clt_parser *parser, const char *name, clt_arguments arguments);
/* The class, with its members if it can have them now; NULL for any other type. */
clt_class *clt_completed(const clt_type *type);
/* How many steps lead from the class to that base; 0 for itself, and SIZE_MAX if none do. */
size_t clt_base_distance(const clt_type *type, const clt_type *base);
bool clt_derives_from(const clt_type *type, const clt_type *base);
bool clt_is_aggregate(const clt_type *type);
bool clt_is_trivial(const clt_type *type, clt_special special);
/* The same value, as a type that a device does not tell from its own. */
clt_node *clt_as_distinct(clt_parser *parser, clt_node *value, const clt_type *type);

/* ---- cxx_replay.c ---- */

typedef struct clt_passage {
    clt_scope *scope;
    const clc_token *start, *horizon;
    const char *instance; /* named after any error in it; or NULL */
    clt_routine *routine; /* whose `this` it sees */
    bool is_inline;       /* it becomes part of the function that is being read */
    bool is_probe;        /* an error only makes the replay return false */
} clt_passage;

/* Has `read` read from elsewhere, and comes back. */
bool clt_replay(clt_parser *parser, clt_passage passage,
                void (*read)(clt_parser *parser, void *state), void *state);
/* Up to a comma, or to what closes the list that it is in. Returns its first token. */
const clc_token *clt_skip_item(clt_parser *parser);
const clc_token *clt_skip_default_argument(clt_parser *parser);
/* Up to the end of its body, or past its ";". */
void clt_skip_declaration(clt_parser *parser);
void clt_skip_statement(clt_parser *parser);
/* Whether the tokens from `start` to here name anything of a scope of that kind. */
bool clt_mentions(clt_parser *parser, const clc_token *start, clt_scope_kind kind);
/* Stands for the tokens from `start` to here. */
const clt_type *clt_unknown_since(clt_parser *parser, const clc_token *start);
/* In a pattern, skips a value that depends on a parameter and gives its placeholder. Else NULL. */
const clt_type *clt_skip_dependent(clt_parser *parser);

/* ---- cxx_lookup.c ---- */

clc_spelling *clt_spell(clt_parser *parser, const char *name);
bool clt_in_library(const clt_parser *parser, const clc_token *token);
/* The scope that a declaration here adds to. */
clt_scope *clt_home(const clt_parser *parser);
clt_scope *clt_namespace_around(clt_scope *scope);
/* In one scope, with those that it uses; or from here outwards, if that is NULL. */
clt_symbol *clt_look_up(clt_parser *parser, clt_scope *scope, const clc_spelling *name);
/* Likewise, all functions of that name. */
clt_routines clt_overloads_of(clt_parser *parser, clt_scope *scope, const clc_spelling *name);
/* Adds those in the namespaces of the arguments' types. */
void clt_add_associated(clt_parser *parser, const clc_spelling *name, clt_nodes arguments,
                        clt_routines *found);
/* Likewise with all that are visible here, and no members. */
void clt_add_free_operators(clt_parser *parser, const clc_spelling *name, clt_nodes operands,
                            clt_routines *found);
/* Makes a scope's members visible here, for one that is defined outside it. */
void clt_view(clt_parser *parser, clt_scope *scope);
/* Fails if the scope has that name, for anything but a class. */
clt_symbol *clt_declare_name(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                             clt_symbol_kind kind);

/* ---- cxx_path.c ---- */

bool clt_at_path(const clt_parser *parser);
/* `object` is the scope of what stands before a ".", or NULL. */
clt_path clt_read_path(clt_parser *parser, clt_scope *object);
_Noreturn void clt_refuse_path(clt_parser *parser, const clt_path *path, const char *complaint);
bool clt_starts_cxx_type(clt_parser *parser, const clc_token *token);
const clt_type *clt_accept_cxx_type(clt_parser *parser);
/* Fails unless what comes next is declared without a type. */
void clt_expect_special_member(clt_parser *parser);
/* NULL if none comes. A qualified one opens scopes, which the declaration has to close. */
clc_spelling *clt_read_declared_name(clt_parser *parser, const clt_type **base,
                                     clt_attributes *attributes);

/* ---- cxx_template.c ---- */

void clt_read_template(clt_parser *parser); /* after "template" */
clt_template *clt_new_template(clt_parser *parser, clt_template_kind kind, clc_spelling *name,
                               const clt_form *form);
clt_argument clt_placeholder_for(clt_parser *parser, clt_parameter parameter, size_t index);
/* Gives an instance those of its template's members that are defined outside that. */
void clt_add_outside_members(clt_parser *parser, clt_class *instance);

/* ---- cxx_instance.c ---- */

clt_arguments clt_read_template_arguments(clt_parser *parser); /* at "<" */
void clt_close_angle(clt_parser *parser);
/* A scope in which the form's parameters mean these. */
clt_scope *clt_bind_arguments(clt_parser *parser, const clt_form *form, clt_arguments arguments);
void clt_bind_argument(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                       clt_argument argument);
/* Adds the defaults, also where an argument has no type, and converts the values. */
clt_arguments clt_complete_arguments(clt_parser *parser, const clt_template *template,
                                     clt_arguments given);
const clt_type *clt_type_instance(clt_parser *parser, clt_template *template, clt_arguments given);
clt_node *clt_variable_instance(clt_parser *parser, clt_template *template, clt_arguments given);
/* NULL if the arguments do not make a function. */
clt_routine *clt_function_instance(clt_parser *parser, clt_routine *pattern, clt_arguments given);
/* Reads the instance's declaration anew, if its template has been defined since. */
void clt_update_instance(clt_parser *parser, clt_routine *instance);
void clt_complete_class(const clt_type *type);

/* ---- cxx_deduce.c ---- */

/* All of the form's arguments from those of an instance, if they fit its pattern. */
bool clt_match_pattern(clt_parser *parser, const clt_form *form, clt_arguments arguments,
                       clt_arguments *deduced);
/* The instance for a call, or for a declaration of that type; or NULL. `path` may be NULL. */
clt_routine *clt_deduce_call(clt_parser *parser, clt_routine *pattern, const clt_path *path,
                             clt_nodes arguments);
clt_routine *clt_deduce_declared(clt_parser *parser, clt_routine *pattern, const clt_path *path,
                                 const clt_type *type);
clt_routine *clt_deduce_conversion(clt_parser *parser, clt_routine *pattern, const clt_type *to);
const clt_type *clt_deduce_auto(clt_parser *parser, const clt_type *declared, clt_node *value);
const clt_type *clt_substitute_auto(clt_parser *parser, const clt_type *declared,
                                    const clt_type *type);
/* For a call with `count` arguments. */
bool clt_is_more_specialized(clt_parser *parser, const clt_routine *first,
                             const clt_routine *second, size_t count);

/* ---- cxx_class.c, cxx_enum.c ---- */

const clt_type *clt_read_class(clt_parser *parser, bool is_union); /* after its keyword */
/* Not yet defined. `name` may be NULL. */
clt_class *clt_new_record_class(clt_parser *parser, clt_scope *home, clc_spelling *name,
                                const char *shown, bool is_union);
/* For clt_replay, at the start of the class's form. */
void clt_read_class_form(clt_parser *parser, void *state);
/* Gives it no name in the class's scope. */
void clt_add_class_member(clt_parser *parser, clt_class *class, clt_field member,
                          clt_packing packing);
/* Lays it out, and adds the members that it has not declared. */
void clt_close_class(clt_parser *parser, clt_class *class, clt_packing packing);
void clt_declare_field(clt_parser *parser, clt_class *class, clt_field field,
                       const clt_specifiers *specifiers);
const clt_type *clt_read_cxx_enum(clt_parser *parser);

/* ---- cxx_special.c ---- */

clt_routines clt_constructors_of(clt_parser *parser, const clt_type *type);
void clt_inherit_constructors(clt_parser *parser, clt_class *class, const clt_class *base);
/* Adds what the class has not declared, and finds what is trivial. */
void clt_add_special_members(clt_parser *parser, clt_class *class);
/* What the current constructor does before its body; or all of an assignment that we write. */
clt_nodes clt_read_prologue(clt_parser *parser);

/* ---- cxx_declaration.c, cxx_function.c, cxx_body.c, cxx_variable.c ---- */

static inline bool clt_at_cxx_attribute(const clt_parser *parser) {
    return parser->cxx && clt_at(parser, "[") && clc_is(parser->next + 1, "[");
}

clt_node *clt_read_cxx_declaration(clt_parser *parser);
void clt_note_cuda_specifier(const clc_token *token, clt_specifiers *specifiers);
/* Specifiers and one declarator. */
clt_field clt_read_head(clt_parser *parser, clt_specifiers *specifiers);

bool clt_opens_parameters(clt_parser *parser);
void clt_read_function_trailer(clt_parser *parser, clt_type *function, clt_attributes *attributes);
/* Declares a function, or a template if there is a form, and passes its body. True if it has one.
 */
bool clt_declare_routine(clt_parser *parser, clt_field field, const clt_specifiers *specifiers,
                         const clt_form *form);
/* Likewise for "template <> ...", or with no `form` for "template ...". */
bool clt_specialize_routine(clt_parser *parser, clt_field field, const clt_specifiers *specifiers,
                            const clt_form *form);
clt_routine *clt_add_routine(clt_parser *parser, clt_scope *scope, clc_spelling *name,
                             const clt_type *type, const clt_specifiers *specifiers);

void clt_start_cxx(clt_parser *parser);
/* Reads the bodies that the kernels reach. */
void clt_finish_cxx(clt_parser *parser);
void clt_want(clt_parser *parser, clt_routine *routine); /* its body is one of those */
clt_function *clt_function_of(clt_parser *parser, clt_routine *routine);
void clt_read_routine(clt_parser *parser, clt_routine *routine); /* its body, if it has one */
void clt_read_requested_instance(clt_parser *parser);            /* after CLT_INSTANCE_WORD */
clt_node *clt_prepare_result(clt_parser *parser, clt_node *value);

clt_node *clt_read_for_auto(clt_parser *parser, const clc_spelling *name); /* its initialiser */
/* Reads its initialiser, unless `value` is that. Returns what has to happen here, or NULL. */
clt_node *clt_declare_cxx_variable(clt_parser *parser, clt_scope *scope, clt_field field,
                                   const clt_specifiers *specifiers, clt_node *value);

/* ---- cxx_object.c ---- */

/* If so, a copy of a constant must not stand for it, since the reference could outlive the copy. */
static inline bool clt_returns_reference(const clt_parser *parser) {
    return parser->tree->function->entity.type->of->reference;
}

clt_node *clt_as_generic(clt_parser *parser, clt_node *pointer);
clt_node *clt_address_of(clt_parser *parser, clt_node *object);
/* What a value of a reference's type stands for; any other node as it is. */
clt_node *clt_through_reference(clt_parser *parser, clt_node *node);
/* As C++ sees it: an assignment is one, and a temporary is none. */
bool clt_is_lvalue(const clt_node *node);
/* The object that the node is, or else a temporary with its value. */
clt_node *clt_object_of(clt_parser *parser, clt_node *node);
/* The same value, which nothing takes for the object that it was read from. */
clt_node *clt_as_copy(clt_node *value);
/* The same object, as one that may be moved from. */
clt_node *clt_as_expiring(clt_parser *parser, clt_node *object);
clt_node *clt_base_of(clt_parser *parser, clt_node *object, const clt_type *base);
clt_node *clt_field_of(clt_parser *parser, clt_node *object, const clt_symbol *field);
clt_node *clt_this(clt_parser *parser); /* the object; NULL if there is none */
/* Has the type and category of a call that returns this, for choosing among overloads. */
clt_node *clt_example_of(clt_parser *parser, const clt_type *type);

/* ---- cxx_callee.c ---- */

const clt_type *clt_function_pointer(clt_parser *parser, const clt_type *signature);
clt_node *clt_address_of_routine(clt_parser *parser, clt_routine *routine);
/* For a function's name that is not called: its address, or else its overloads. */
clt_node *clt_name_function(clt_parser *parser, const clt_path *path);
/* The one among overloads, or a lambda's body, that such a pointer can point to; or NULL. */
clt_routine *clt_routine_for(clt_parser *parser, const clt_type *from, const clt_type *pointer);
clt_node *clt_call_pointer(clt_parser *parser, clt_node *pointer, clt_nodes arguments);
/* Wants all functions that the wanted calls through pointers may reach. */
void clt_want_dispatched(clt_parser *parser);
void clt_define_dispatchers(clt_parser *parser); /* once no further address can be taken */

/* ---- cxx_lambda.c. `call` is a lambda's operator(). ---- */

clt_node *clt_read_lambda(clt_parser *parser); /* after "[" */
/* The type of an instance of one that has parameters of type auto. */
const clt_type *clt_read_lambda_instance(clt_parser *parser, const clt_routine *instance);
void clt_bind_captures(clt_parser *parser, const clt_routine *call, clt_scope *scope);
clt_node *clt_captured_this(clt_parser *parser, const clt_routine *call); /* or NULL */
/* Fails if the body uses a variable of the function around it. */
void clt_check_captures(clt_parser *parser, const clt_routine *call, const clt_node *body);

/* ---- cxx_order.c ---- */

/* `value`, after whatever working out `first` changes. */
clt_node *clt_after(clt_parser *parser, clt_node *first, clt_node *value);
/* Has `*value` read from a new temporary, and returns what fills that. */
clt_node *clt_set_aside(clt_parser *parser, clt_node **value);
/* Likewise if it can matter which of the two is worked out first; else NULL. */
clt_node *clt_set_aside_before(clt_parser *parser, clt_node **first, const clt_node *second);
/* For an assignment or an update, or the call of an operator that stands for one. */
clt_node *clt_right_to_left(clt_parser *parser, clt_node *assignment);

/* ---- cxx_construct.c, cxx_relocation.c ---- */

typedef enum clt_leeway { CLT_STANDARD, CLT_IMPLICIT, CLT_EXPLICIT } clt_leeway;

/* From a value of that class, or of one derived from it. */
clt_node *clt_copy_object(clt_parser *parser, const clt_type *type, clt_node *value,
                          clt_leeway leeway);
/* These give initialisers, and NULL for one that does nothing. */
clt_node *clt_construct(clt_parser *parser, const clt_type *type, clt_nodes arguments);
clt_node *clt_construct_with(clt_parser *parser, clt_routine *constructor, clt_nodes arguments);
clt_node *clt_read_braces(clt_parser *parser);
clt_node *clt_from_braces(clt_parser *parser, clt_node *braces, const clt_type *type);
bool clt_braces_fill(clt_parser *parser, const clt_node *braces, const clt_type *aggregate);
/* After "=", or at "(" or "{". Completes `*type` as clt_read_initializer does. */
clt_node *clt_read_cxx_initializer(clt_parser *parser, const clt_type **type);
clt_node *clt_read_default_member(clt_parser *parser, const clt_class *class, size_t index,
                                  clt_routine *constructor);
/* Fills in the parts that are not given, where zeros will not do. */
clt_node *clt_complete_list(clt_parser *parser, clt_node *list);
clt_node *clt_initializer_value(clt_parser *parser, clt_node *initializer);
/* The statement that starts an object's life, or NULL. Without an initialiser, by default. */
clt_node *clt_initialize(clt_parser *parser, clt_node *object, clt_node *initializer);
bool clt_is_construction(const clt_node *node);
/* Applies `each` to the objects, or to all their elements. `source` may be NULL. */
typedef clt_node *clt_element_rule(clt_parser *parser, clt_node *object, clt_node *source);
clt_node *clt_for_elements(clt_parser *parser, clt_node *object, clt_node *source,
                           clt_element_rule *each);
void clt_refuse_destructor(clt_parser *parser, const clt_type *type);
/* For a body, once all that it calls are read. */
void clt_check_relocations(clt_parser *parser, const clt_node *node);

/* ---- cxx_fit.c, cxx_overload.c, cxx_convert.c ---- */

typedef enum clt_rank {
    CLT_EXACT,
    CLT_PROMOTED,
    CLT_CONVERTED,
    CLT_LEFT_OVER, /* for a "..." */
    CLT_MISFIT
} clt_rank;

/* How a value becomes another type. In each field, less is better. */
typedef struct clt_fit {
    bool is_users; /* a class takes part, and the rest is of what follows that */
    clt_rank rank;
    size_t detail;        /* within the rank */
    unsigned binding;     /* 0 unless it is to a reference */
    clt_routine *through; /* the constructor or conversion; NULL for braces */
} clt_fit;

clt_fit clt_fit_of(clt_parser *parser, clt_node *value, const clt_type *to, clt_leeway leeway);
clt_fit clt_object_fit(const clt_node *object, const clt_routine *method);
bool clt_fits(clt_parser *parser, clt_node *value, const clt_type *to);
int clt_compare_fits(clt_fit first, clt_fit second); /* below 0 if the first is better */
clt_routines clt_conversions_of(clt_parser *parser, const clt_type *type);

typedef struct clt_choice {
    clt_routines candidates;
    const clt_path *path; /* for its template arguments; or NULL */
    clt_node *object;     /* or NULL */
    clt_nodes arguments;
    bool is_operator; /* a method's object is the first argument */
    bool is_implicit; /* no explicit constructor will do */
    clt_leeway leeway;

    clt_routine *best, *rival; /* the second is set if neither is better */
    const clt_fit *fits;       /* of the object, and then of each argument */
} clt_choice;

void clt_choose_overload(clt_parser *parser, clt_choice *choice);
/* Fails unless one is the best. */
clt_routine *clt_chosen(clt_parser *parser, const clt_choice *choice, const char *name);
clt_node *clt_call_routine(clt_parser *parser, clt_routine *routine, clt_node *object,
                           clt_nodes arguments);

clt_node *clt_cxx_coerce(clt_parser *parser, clt_node *value, const clt_type *to,
                         const char *purpose);
clt_node *clt_cxx_cast(clt_parser *parser, clt_node *value, const clt_type *to);
clt_node *clt_reinterpret_object(clt_parser *parser, clt_node *value, const clt_type *reference);
/* The one function that makes a number or a pointer of an object; or NULL. */
clt_routine *clt_scalar_conversion(clt_parser *parser, const clt_node *object);
clt_node *clt_as_scalar(clt_parser *parser, clt_node *value);

/* ---- cxx_operator.c: as operator.c's, and overloaded ones ---- */

clt_node *clt_cxx_prefix(clt_parser *parser, char sign, clt_node *value);
clt_node *clt_cxx_binary(clt_parser *parser, clt_operator op, clt_node *left, clt_node *right);
clt_node *clt_cxx_choice(clt_parser *parser, clt_node *test, clt_node *yes, clt_node *no);
clt_node *clt_cxx_assignment(clt_parser *parser, clt_node *target, clt_node *value);
clt_node *clt_cxx_update(clt_parser *parser, clt_operator op, clt_node *target, clt_node *value);
clt_node *clt_cxx_step(clt_parser *parser, clt_node_kind kind, const clc_token *sign,
                       clt_node *target);
clt_node *clt_cxx_subscript(clt_parser *parser, clt_node *base, clt_node *index);
clt_node *clt_cxx_arrow(clt_parser *parser, clt_node *value); /* gives the pointer */

/* ---- cxx_primary.c, cxx_statement.c, cxx_assembly.c, cxx_evaluate.c ---- */

clt_node *clt_accept_cxx_primary(clt_parser *parser); /* NULL if it is one of C's */
clt_node *clt_read_cxx_member(clt_parser *parser, clt_node *object);
clt_node *clt_call_method(clt_parser *parser, clt_node *object, const char *name,
                          clt_nodes arguments);

static inline bool clt_at_constexpr_if(const clt_parser *parser) {
    return parser->cxx && clt_at(parser, "if") && clc_is(parser->next + 1, "constexpr");
}

clt_node *clt_read_constexpr_if(clt_parser *parser, clt_nodes *before);
bool clt_at_initial_statement(const clt_parser *parser); /* after "if (" */
/* Gives the variable, and adds its declaration to `before`. */
clt_node *clt_read_declared_test(clt_parser *parser, clt_nodes *before);
bool clt_at_range(const clt_parser *parser); /* after "for (" */
clt_node *clt_read_range_loop(clt_parser *parser, size_t unroll);
clt_node *clt_read_cxx_assembly(clt_parser *parser);

/* As clt_fold, but it also runs functions. */
clt_node *clt_evaluate(clt_parser *parser, clt_node *value);
/* Likewise where the value need not be constant: only constexpr functions, and not for long. */
clt_node *clt_try_to_evaluate(clt_parser *parser, clt_node *value);

#endif
