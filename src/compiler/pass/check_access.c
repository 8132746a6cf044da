/* Checked loads, assignments and updates. */
#include "base/size.h"
#include "compiler/pass/check.h"

clt_node *clt_check_index(clt_checker *checker, clt_guard *guard, const clt_node *element) {
    clt_tree *tree = checker->tree;
    const clt_node *whole =
        element->kind == CLT_LANE ? element->operands[0] : element->operands[0]->operands[0];
    const clt_type *type = whole->type;
    clt_node *kept = clt_keep(checker, guard, clt_checked(checker, element->operands[1]));
    /* An array of length 0 stands for what follows it, and so may one of 1 that ends a struct. */
    const bool may_go_on =
        !type->count || (type->count == 1 && guard->has_pointer && whole->kind == CLT_MEMBER &&
                         whole->index + 1 == whole->operands[0]->type->record->members.count);
    if (!may_go_on && (kept->kind != CLT_INTEGER || kept->integer >= type->count)) {
        tree->place = element->place;
        const clc_check_site site = {CLC_SITE_INDEX, clt_describe(checker, whole), guard->is_write,
                                     clt_declared_size(checker, type->of), .count = type->count};
        CLT_REQUIRE(checker, guard, "indexes", kept, clt_integer(tree, CLT_ULONG, type->count),
                    clt_new_site(checker, site));
    }
    return clt_load(tree, kept);
}

/* `address` if the checks hold, and else that of spare memory with room for a `spare`. */
static clt_node *redirect(clt_checker *checker, const clt_guard *guard, clt_node *address,
                          const clt_type *spare) {
    clt_tree *tree = checker->tree;
    /* NVRTC 13 loses accesses through a choice between a generic pointer and a private one. */
    const unsigned space =
        clt_space_of(address->type) == CLT_GENERIC ? CLT_GLOBAL : clt_space_of(address->type);
    while (space == CLT_LOCAL && checker->spare_local_bytes < clt_size(tree, spare))
        checker->spare_local_bytes = clc_larger(2 * checker->spare_local_bytes, 1);
    clt_node *other =
        space ? CLT_SUPPORT(checker, clt_name_in_space(checker, space, "spare"), clt_state(checker))
              : clt_address(tree, clt_new_temporary(tree, clt_unqualify(tree, spare))->node);
    return clt_choose(tree, clt_load(tree, guard->holds), address,
                      clt_convert(tree, other, address->type));
}

/* Returns the address, whether or not the check holds. */
static clt_node *check_range(clt_checker *checker, clt_guard *guard, const clt_type *pointer,
                             clt_node *fat, size_t bytes, size_t alignment) {
    clt_tree *tree = checker->tree;
    clt_node *kept = clt_keep(checker, guard, fat);
    const clc_check_site site = {CLC_SITE_POINTER, NULL, guard->is_write, bytes,
                                 .alignment = alignment};
    CLT_REQUIRE(checker, guard, "fits", clt_fat_part_of(checker, kept, CLT_OFFSET),
                clt_fat_part_of(checker, kept, guard->is_write ? CLT_WRITABLE : CLT_SIZE),
                clt_fat_part_of(checker, kept, CLT_OBJECT), clt_integer(tree, CLT_ULONG, bytes),
                clt_integer(tree, CLT_ULONG, alignment), clt_new_site(checker, site));
    return clt_thin_of(checker, pointer, kept);
}

clt_node *clt_check_target(clt_checker *checker, clt_guard *guard, const clt_type *pointer,
                           clt_node *fat, const clt_type *spare, size_t bytes, size_t alignment) {
    return redirect(checker, guard, check_range(checker, guard, pointer, fat, bytes, alignment),
                    spare);
}

static bool is_part_of_variable(const clt_node *object) {
    while (object->kind == CLT_MEMBER ||
           (object->kind == CLT_INDEX && object->operands[0]->kind == CLT_DECAY &&
            object->operands[0]->operands[0]->type->count))
        object =
            object->kind == CLT_MEMBER ? object->operands[0] : object->operands[0]->operands[0];
    return object->kind == CLT_VARIABLE;
}

/* It needs no pointer, so an array may still live in registers. */
static clt_node *part_of_variable(clt_checker *checker, clt_guard *guard, clt_node *object) {
    clt_tree *tree = checker->tree;
    if (object->kind == CLT_VARIABLE)
        return clt_retyped_variable(checker, object->variable);
    if (object->kind == CLT_MEMBER)
        return clt_member(tree, part_of_variable(checker, guard, object->operands[0]),
                          object->index);
    clt_node *array = object->operands[0]->operands[0];
    clt_node *start = clt_load(tree, part_of_variable(checker, guard, array));
    return clt_index(tree, start, clt_check_index(checker, guard, object));
}

/* A new lvalue with no effects, which is only safe to use if the checks hold. */
static clt_node *bare_place(clt_checker *checker, clt_guard *guard, clt_node *object) {
    clt_tree *tree = checker->tree;
    if (is_part_of_variable(object))
        return part_of_variable(checker, guard, object);
    guard->has_pointer = true;
    clt_node *fat = clt_locate(checker, object, guard);
    const unsigned space = clt_qualifiers(object->type) & CLT_SPACES;
    const clt_type *type =
        clt_qualify(tree, clt_retype(checker, object->type, clt_holds_fat(checker, object)), space);
    tree->place = object->place;
    const size_t alignment =
        clc_smaller(clt_alignment(tree, type), clt_natural_alignment(tree, type));
    return clt_dereference(tree, check_range(checker, guard, clt_pointer(tree, type), fat,
                                             clt_size(tree, type), alignment));
}

/* Whether an access goes under a condition, and not to spare memory: it is to a record that is too
 * large for that, or to a private one, which could else not live in registers. */
static bool is_conditional(clt_checker *checker, const clt_guard *guard, const clt_node *place) {
    const clt_type *type = place->type;
    return guard->holds && type->record &&
           (!(clt_qualifiers(type) & CLT_SPACES & ~(unsigned)CLT_GENERIC) ||
            clt_size(checker->tree, type) - 1 >= CLC_SPARE_BYTES);
}

clt_node *clt_safe_place(clt_checker *checker, clt_guard *guard, clt_node *object) {
    clt_tree *tree = checker->tree;
    const bool has_lanes = object->kind == CLT_LANE || object->kind == CLT_SWIZZLE;
    clt_node *whole = has_lanes ? object->operands[0] : object;
    clt_node *place = bare_place(checker, guard, whole);
    clt_node *lane = object->kind == CLT_LANE ? clt_check_index(checker, guard, object) : NULL;
    if (guard->holds && !is_conditional(checker, guard, place))
        place =
            clt_dereference(tree, redirect(checker, guard, clt_address(tree, place), place->type));
    if (lane && lane->kind != CLT_INTEGER)
        lane = clt_choose(tree, clt_load(tree, guard->holds), lane, clt_zero(checker, lane->type));
    else if (lane && lane->integer >= whole->type->count)
        lane = clt_integer(tree, CLT_INT, 0);
    if (lane)
        return clt_lane_at(tree, place, lane);
    return has_lanes ? clt_swizzle(tree, place, object->lanes, object->type->count) : place;
}

/* `object` is the old lvalue, and `place` the safe one. */
static clt_node *load_from(clt_checker *checker, clt_guard *guard, const clt_node *object,
                           clt_node *place) {
    clt_tree *tree = checker->tree;
    clt_node *value = clt_load(tree, place);
    value =
        is_conditional(checker, guard, place)
            ? clt_choose(tree, clt_load(tree, guard->holds), value, clt_zero(checker, value->type))
            : clt_or_zero(checker, guard, value);
    return value->type->kind == CLT_POINTER ? clt_adopt(checker, object->type, value) : value;
}

/* `value` is a leaf, unless there is nothing to check and the place is no thin pointer. */
static clt_node *store_to(clt_checker *checker, clt_guard *guard, const clt_node *object,
                          clt_node *place, clt_node *value) {
    clt_tree *tree = checker->tree;
    if (place->type->kind == CLT_POINTER) {
        clt_node *store = clt_assign(tree, place, clt_thin_of(checker, object->type, value));
        return CLT_NODE(tree, CLT_COMMA, value->type, store, clt_load(tree, value));
    }
    clt_node *store = clt_assign(tree, place, clt_load(tree, value));
    return is_conditional(checker, guard, place)
               ? clt_choose(tree, clt_load(tree, guard->holds), store, clt_load(tree, value))
               : store;
}

clt_node *clt_check_load(clt_checker *checker, clt_node *node) {
    clt_guard guard = {0};
    clt_node *place = clt_safe_place(checker, &guard, node->operands[0]);
    return clt_after_steps(checker, &guard, load_from(checker, &guard, node->operands[0], place));
}

/* The right side is evaluated first, as clang does. */
static void put_steps_first(clt_checker *checker, clt_guard *first, clt_guard *guard) {
    for (size_t i = 0; i < guard->steps.count; i++)
        CLC_PUSH(checker->tree->reader, first->steps, guard->steps.items[i]);
    guard->steps = first->steps;
}

clt_node *clt_check_assignment(clt_checker *checker, clt_node *node) {
    clt_guard guard = {.is_write = true};
    clt_node *place = clt_safe_place(checker, &guard, node->operands[0]);
    clt_node *value = clt_checked(checker, node->operands[1]);
    if (guard.steps.count || place->type->kind == CLT_POINTER) {
        clt_guard first = {0};
        value = clt_keep(checker, &first, value);
        put_steps_first(checker, &first, &guard);
    }
    return clt_after_steps(checker, &guard,
                           store_to(checker, &guard, node->operands[0], place, value));
}

static clt_node *update_pointer(clt_checker *checker, clt_guard *guard, const clt_node *node,
                                clt_node *place, clt_node *count) {
    clt_tree *tree = checker->tree;
    const clt_node *object = node->operands[0];
    const uint64_t stride = clt_stride(checker, node->type);
    clt_node *old =
        clt_keep(checker, guard, load_from(checker, guard, object, clt_copy(tree, place)));
    clt_node *moved = clt_keep(checker, guard,
                               clt_move(checker, node->type, clt_load(tree, old), count,
                                        node->op == CLT_ADD ? stride : 0 - stride));
    clt_node *store = store_to(checker, guard, object, place, moved);
    return node->kind == CLT_UPDATE
               ? store
               : CLT_NODE(tree, CLT_COMMA, old->type, store, clt_load(tree, old));
}

/* A product, negated or not, stays with the update, as compilers fuse the two. */
static clt_node *keep_factors(clt_checker *checker, clt_guard *guard, clt_node *value) {
    if (value->kind == CLT_UNARY && value->op == CLT_NEGATE) {
        value->operands[0] = keep_factors(checker, guard, value->operands[0]);
        return value;
    }
    if (value->kind != CLT_BINARY || value->op != CLT_MULTIPLY)
        return clt_load(checker->tree, clt_keep(checker, guard, value));
    for (size_t i = 0; i < value->count; i++)
        value->operands[i] = clt_load(checker->tree, clt_keep(checker, guard, value->operands[i]));
    return value;
}

clt_node *clt_check_update(clt_checker *checker, clt_node *node) {
    clt_tree *tree = checker->tree;
    clt_guard guard = {.is_write = true};
    clt_node *place = clt_safe_place(checker, &guard, node->operands[0]);
    clt_node *right = clt_checked(checker, node->operands[1]);
    tree->place = node->place;
    right = clt_check_divisor(checker, node->op, right);
    if (guard.steps.count) {
        clt_guard first = {0};
        right = keep_factors(checker, &first, right);
        put_steps_first(checker, &first, &guard);
    }
    clt_node *result =
        node->type->kind == CLT_POINTER
            ? update_pointer(checker, &guard, node, place, right)
            : clt_or_zero(checker, &guard, clt_remake(tree, node, (clt_node *[]){place, right}));
    return clt_after_steps(checker, &guard, result);
}
