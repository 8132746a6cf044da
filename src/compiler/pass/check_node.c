/* The check pass's walk over a function. */
#include "compiler/pass/check.h"

clt_node *clt_check_operands(clt_checker *checker, const clt_node *node) {
    clt_node *made = clt_remake(checker->tree, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        made->operands[i] = clt_checked(checker, node->operands[i]);
    made->type = node->type ? clt_retype(checker, node->type, true) : NULL;
    checker->tree->place = node->place;
    return made;
}

/* A lane of zero becomes 1. */
clt_node *clt_check_divisor(clt_checker *checker, clt_operator op, clt_node *divisor) {
    clt_tree *tree = checker->tree;
    const clt_type *type = divisor->type;
    const clt_node *scalar = divisor->kind == CLT_SPLAT ? divisor->operands[0] : divisor;
    if ((op != CLT_DIVIDE && op != CLT_REMAINDER) || !clt_is_integer(clt_lane(type)) ||
        (scalar->kind == CLT_INTEGER && scalar->integer))
        return divisor;
    clt_guard guard = {0};
    clt_node *kept = clt_keep(checker, &guard, divisor);
    clt_node *holds = clt_integer(tree, CLT_INT, 1);
    for (size_t lane = 0; lane < clt_lanes(type); lane++) {
        clt_node *value =
            clt_load(tree, type->kind == CLT_VECTOR ? clt_swizzle(tree, kept, lane, 1) : kept);
        holds = clt_binary(tree, CLT_BIT_AND, holds, clt_convert(tree, value, clt_basic(CLT_BOOL)));
    }
    CLT_REQUIRE(checker, &guard, "require", holds,
                clt_new_site(checker, (clc_check_site){.kind = CLC_SITE_DIVISION}));
    clt_node *is_zero = clt_convert(tree, clt_unary(tree, CLT_NOT, clt_load(tree, kept)), type);
    return clt_after_steps(checker, &guard,
                           clt_binary(tree, type->kind == CLT_VECTOR ? CLT_SUBTRACT : CLT_ADD,
                                      clt_load(tree, kept), is_zero));
}

/* For operations that look at their pointers' values, and go nowhere by them. */
static clt_node *with_thin_operands(clt_checker *checker, const clt_node *node) {
    clt_node *made = clt_remake(checker->tree, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        made->operands[i] = clt_thin(checker, node->operands[i]);
    checker->tree->place = node->place;
    return made;
}

static clt_node *check_binary(clt_checker *checker, clt_node *node) {
    clt_tree *tree = checker->tree;
    const clt_type *left = node->operands[0]->type;
    if (clt_is_tracked(node->type)) {
        const uint64_t stride = clt_stride(checker, left);
        clt_node *fat = clt_checked(checker, node->operands[0]);
        return clt_move(checker, left, fat, clt_checked(checker, node->operands[1]),
                        node->op == CLT_ADD ? stride : 0 - stride);
    }
    clt_node *made = with_thin_operands(checker, node);
    if (clt_is_tracked(left) && node->op == CLT_SUBTRACT) { /* what they point to may have grown */
        clt_node *bytes =
            clt_binary(tree, CLT_SUBTRACT, clt_convert(tree, made->operands[0], node->type),
                       clt_convert(tree, made->operands[1], node->type));
        return clt_binary(tree, CLT_DIVIDE, bytes,
                          clt_integer(tree, CLT_LONG, clt_stride(checker, left)));
    }
    made->operands[1] = clt_check_divisor(checker, node->op, made->operands[1]);
    return made;
}

static bool is_test(const clt_node *node, size_t index) {
    return node->kind == CLT_IF ? index % 2 == 0 && index + 1 < node->count
                                : index == (node->kind == CLT_DO);
}

static clt_node *check_with_tests(clt_checker *checker, const clt_node *node) {
    clt_node *made = clt_remake(checker->tree, node, NULL);
    for (size_t i = 0; i < node->count; i++)
        if (node->operands[i])
            made->operands[i] =
                (is_test(node, i) ? clt_thin : clt_checked)(checker, node->operands[i]);
    made->type = node->type ? made->operands[1]->type : NULL;
    return made;
}

static clt_node *check_loop(clt_checker *checker, const clt_node *node) {
    clt_node *made = check_with_tests(checker, node);
    clt_node **test = &made->operands[node->kind == CLT_DO];
    *test = clt_limit_test(checker, node, *test);
    return made;
}

static clt_node *check_call(clt_checker *checker, const clt_node *node) {
    clt_tree *tree = checker->tree;
    clt_function *twin = checker->entities[node->function->entity.number].twin;
    clt_node *call =
        clt_new_node(tree, CLT_CALL, clt_retype(checker, node->type, true), NULL, node->count + 1);
    call->function = twin ? twin : node->function;
    call->operands[0] = clt_state(checker);
    for (size_t i = 0; i < node->count; i++)
        call->operands[i + 1] = clt_checked(checker, node->operands[i]);
    return call;
}

static clt_node *check_printf(clt_checker *checker, const clt_node *node) {
    clt_node *made = clt_remake(checker->tree, node, node->operands);
    const char *format = node->operands[0]->kind == CLT_STRING
                             ? NULL
                             : clt_fixed_string(checker->tree, node->operands[0]);
    for (size_t i = format || node->operands[0]->kind == CLT_STRING; i < node->count; i++)
        made->operands[i] = clt_thin(checker, node->operands[i]);
    if (format)
        made->operands[0] = clt_string(checker->tree, format, strlen(format));
    return made;
}

static clt_node *check_assembly(clt_checker *checker, const clt_node *node) {
    clt_node *made = clt_remake(checker->tree, node, NULL);
    clt_nodes steps = {0};
    for (size_t i = 0; i < node->count; i++) {
        clt_guard guard = {steps, .is_write = true};
        made->operands[i] = i < node->assembly->output_count
                                ? clt_safe_place(checker, &guard, node->operands[i])
                                : clt_thin(checker, node->operands[i]);
        steps = guard.steps;
    }
    CLC_PUSH(checker->tree->reader, steps, made);
    return clt_sequence(checker->tree, steps);
}

/* A part of a value. */
static clt_node *check_part(clt_checker *checker, const clt_node *node) {
    clt_tree *tree = checker->tree;
    clt_node *whole = clt_checked(checker, node->operands[0]);
    if (node->kind == CLT_MEMBER) {
        clt_node *member = clt_member(tree, whole, node->index);
        return clt_is_tracked(member->type) ? clt_adopt(checker, node->type, member) : member;
    }
    clt_guard guard = {0};
    clt_node *lane = clt_or_zero(checker, &guard, clt_check_index(checker, &guard, node));
    return clt_after_steps(checker, &guard,
                           clt_or_zero(checker, &guard, clt_lane_at(tree, whole, lane)));
}

static clt_node *check_expression(clt_checker *checker, clt_node *node) {
    switch (node->kind) {
    case CLT_LOAD: return clt_check_load(checker, node);
    case CLT_ASSIGN: return clt_check_assignment(checker, node);
    case CLT_UPDATE:
    case CLT_POST_UPDATE: return clt_check_update(checker, node);
    case CLT_ADDRESS:
    case CLT_DECAY: return clt_locate(checker, node->operands[0], NULL);
    case CLT_MEMBER:
    case CLT_LANE: return check_part(checker, node);
    case CLT_UNARY: return with_thin_operands(checker, node);
    case CLT_BINARY: return check_binary(checker, node);
    case CLT_PRINTF: return check_printf(checker, node);
    default: return clt_check_operands(checker, node);
    }
}

clt_node *clt_checked(clt_checker *checker, clt_node *node) {
    if (!node)
        return NULL;
    if (node->kind == CLT_VARIABLE)
        return clt_retyped_variable(checker, node->variable);
    if (node->count || node->kind >= CLT_CALL)
        checker->tree->place = node->place;
    switch (node->kind) {
    case CLT_CALL: return check_call(checker, node);
    case CLT_BUILTIN: return clt_check_builtin(checker, node);
    case CLT_ASSEMBLY: return check_assembly(checker, node);
    case CLT_CHOOSE:
    case CLT_IF: return check_with_tests(checker, node);
    case CLT_LOOP:
    case CLT_DO: return check_loop(checker, node);
    case CLT_CONVERT:
        return node->type->kind == CLT_POINTER || (node->operands[0]->type->kind == CLT_POINTER &&
                                                   node->type->kind != CLT_VOID)
                   ? clt_check_pointer_conversion(checker, node)
                   : clt_check_operands(checker, node);
    case CLT_DECLARE: clt_retyped_variable(checker, node->variable); break;
    default: break;
    }
    if (!node->type || clt_is_opaque(node->type))
        return clt_check_operands(checker, node);
    /* One that nothing reads is only there for its effects. */
    if (node->is_lvalue)
        return node->count ? clt_locate(checker, node, NULL) : node;
    return check_expression(checker, node);
}
