/* What the files of the check pass share.
 *
 * A pointer becomes *fat*: a struct of device/check.cl that has its object's start and size, and an
 * offset. Where a pointer is stored so that its bytes may be seen, it stays *thin*, and is read
 * back as one to an unknown object. An access that fails its check goes to spare memory, and a read
 * from there counts as zero. Each function takes its work-item's state, which keeps the first
 * fault until the kernel ends.
 *
 * These functions take old nodes and make new ones. They leave the old types as they are, but for
 * the members of records. */
#ifndef CLT_CHECK_H
#define CLT_CHECK_H

#include "compiler/pass/passes.h"

typedef struct clt_checked_entity {
    bool is_exposed; /* a record or variable whose pointers stay thin */
    bool is_retyped;
    bool meets_others;     /* a function with a barrier, or the like */
    uint32_t object;       /* a variable's number in the table, or 0 */
    size_t declared_bytes; /* of a record that may have grown, or 0 */
    clt_function *twin;    /* of a kernel that is called: the same as a plain function */
} clt_checked_entity;

typedef struct clt_checker {
    clt_tree *tree;
    clt_check_job job;
    clt_checked_entity *entities; /* by number */
    /* Of pointers that are reached through pointers, by their targets' space and kind. */
    bool are_thin[CLT_SPACES / CLT_GLOBAL + 1][CLT_FUNCTION + 1];
    size_t cast_alignment; /* the most that any cast of a pointer asks for */
    size_t spare_local_bytes;
    clt_node *state;       /* a variable of the current function, or of a pointer to it */
    bool has_limited_loop; /* the current function does */
} clt_checker;

/* What comes before an access, and whether its checks hold. */
typedef struct clt_guard {
    clt_nodes steps;
    clt_node *holds; /* a temporary; NULL if there is nothing to check */
    bool is_write;
    bool has_pointer; /* the access goes through one, whose object bounds it too */
} clt_guard;

static inline bool clt_is_checked(const clt_checker *checker, const clt_function *function) {
    return function->entity.is_reached && function->entity.number > checker->job.last_number;
}

/* ---- check_exposure.c ---- */

/* Decides which pointers stay thin, and makes the members of records fat. */
void clt_find_exposed(clt_checker *checker);
/* Samplers and events are not memory of a size that we know, so nothing is done for them. */
bool clt_is_opaque(const clt_type *type);
/* For an lvalue that is a pointer, or an array of them. */
bool clt_holds_fat(clt_checker *checker, const clt_node *slot);
/* Likewise for one of this type that is reached through a pointer. */
bool clt_is_fat_pointee(clt_checker *checker, const clt_type *type);
/* What sizeof gives in the source, where no pointer is fat. */
size_t clt_declared_size(const clt_checker *checker, const clt_type *type);

static inline bool clt_is_tracked(const clt_type *type) {
    return type->kind == CLT_POINTER && !clt_is_opaque(type);
}

/* ---- check_support.c ---- */

clt_function *clt_support_function(const clt_checker *checker, const char *name);
clt_node *clt_call_support(clt_checker *checker, const char *name, clt_node *const *arguments,
                           size_t count);
#define CLT_SUPPORT(checker, name, ...)                                                            \
    clt_call_support(checker, name, (clt_node *const[]){__VA_ARGS__},                              \
                     sizeof((clt_node *const[]){__VA_ARGS__}) / sizeof(clt_node *))
/* "global_move" for CLT_GLOBAL and "move". */
const char *clt_name_in_space(clt_checker *checker, unsigned space, const char *name);
clt_node *clt_state(clt_checker *checker);
/* These add to the table, and give the number. A site is at the tree's place. */
clt_node *clt_new_site(clt_checker *checker, clc_check_site site);
clt_node *clt_new_object(clt_checker *checker, clc_checked_object object);
/* Adds a variable or a temporary, whose type is new. */
clt_node *clt_new_own_object(clt_checker *checker, const char *name, const char *noun,
                             const clt_type *type);
/* How the source names an lvalue, roughly. */
const char *clt_describe(clt_checker *checker, const clt_node *node);

/* Evaluates the value among the steps, and returns a leaf that has it. */
clt_node *clt_keep(clt_checker *checker, clt_guard *guard, clt_node *value);
/* Adds one of check.cl's checks to the steps. `arguments` are those after its first two. */
void clt_require(clt_checker *checker, clt_guard *guard, const char *name,
                 clt_node *const *arguments, size_t count);
#define CLT_REQUIRE(checker, guard, name, ...)                                                     \
    clt_require(checker, guard, name, (clt_node *const[]){__VA_ARGS__},                            \
                sizeof((clt_node *const[]){__VA_ARGS__}) / sizeof(clt_node *))
clt_node *clt_zero(clt_checker *checker, const clt_type *type);
/* `value` if the checks hold, and else zero. */
clt_node *clt_or_zero(clt_checker *checker, clt_guard *guard, clt_node *value);
clt_node *clt_after_steps(clt_checker *checker, clt_guard *guard, clt_node *value);

/* ---- check_pointer.c ---- */

typedef enum clt_fat_part { CLT_BASE, CLT_OFFSET, CLT_SIZE, CLT_WRITABLE, CLT_OBJECT } clt_fat_part;

const clt_type *clt_retype(clt_checker *checker, const clt_type *type, bool is_fat);
clt_node *clt_retyped_variable(clt_checker *checker, clt_variable *variable);
size_t clt_stride(clt_checker *checker, const clt_type *pointer);
clt_node *clt_fat_part_of(clt_checker *checker, clt_node *kept, clt_fat_part part);
/* By `count` times `bytes`. */
clt_node *clt_move(clt_checker *checker, const clt_type *pointer, clt_node *fat, clt_node *count,
                   uint64_t bytes);
clt_node *clt_adopt(clt_checker *checker, const clt_type *pointer, clt_node *thin);
clt_node *clt_thin_of(clt_checker *checker, const clt_type *pointer, clt_node *fat);
/* Of an old pointer. */
clt_node *clt_thin(clt_checker *checker, clt_node *pointer);
/* A fat pointer to an old lvalue. With a guard, the indexes of arrays on the way are checked. */
clt_node *clt_locate(clt_checker *checker, clt_node *object, clt_guard *guard);
clt_node *clt_check_pointer_conversion(clt_checker *checker, clt_node *node);
/* The same pointer, from another base in the space of `to`. */
clt_node *clt_rebase(clt_checker *checker, const clt_type *to, clt_node *kept, clt_node *base);

/* ---- check_access.c ---- */

/* For an old element of an array, or lane of a vector. Returns the new index. */
clt_node *clt_check_index(clt_checker *checker, clt_guard *guard, const clt_node *element);
/* Checks an access of `bytes` there. Returns the pointer that it should use, of type `pointer`. */
clt_node *clt_check_target(clt_checker *checker, clt_guard *guard, const clt_type *pointer,
                           clt_node *fat, const clt_type *spare, size_t bytes, size_t alignment);
/* A new lvalue that is safe to use. */
clt_node *clt_safe_place(clt_checker *checker, clt_guard *guard, clt_node *object);
clt_node *clt_check_load(clt_checker *checker, clt_node *node);
clt_node *clt_check_assignment(clt_checker *checker, clt_node *node);
clt_node *clt_check_update(clt_checker *checker, clt_node *node);

/* ---- check_loop.c ---- */

/* Before any function is changed. */
void clt_find_meetings(clt_checker *checker);
/* Returns the test for an old loop, from its checked one. Either test may be NULL. */
clt_node *clt_limit_test(clt_checker *checker, const clt_node *loop, clt_node *test);

/* ---- check_builtin.c, check_node.c ---- */

clt_node *clt_check_builtin(clt_checker *checker, clt_node *call);
/* Any node, or NULL. */
clt_node *clt_checked(clt_checker *checker, clt_node *node);
/* The same operation on checked operands. */
clt_node *clt_check_operands(clt_checker *checker, const clt_node *node);
clt_node *clt_check_divisor(clt_checker *checker, clt_operator op, clt_node *divisor);

#endif
