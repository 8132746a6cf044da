/* A *mixed* pointer points into one space on one path, and into another on another. It has the type
 * of a global pointer, and is just that if it points to global memory. Any other address carries a
 * tag in its top byte. So arithmetic, copies and layouts stay as they are, and only what takes an
 * address or uses one has more to do. */
#include "compiler/pass/space.h"

enum { TAG_SHIFT = 56 };

/* No global address starts with one of these. */
static uint64_t tag_of(unsigned space) {
    return 0x40 | space / CLT_GLOBAL;
}

/* From the middle of the tag's range, since a pointer may step back from the address 0. */
static clt_node *base_of(clt_tree *tree, unsigned space) {
    return clt_integer(tree, CLT_ULONG, (2 * tag_of(space) + 1) << (TAG_SHIFT - 1));
}

static clt_node *bits_of(clt_tree *tree, clt_node *pointer) {
    return clt_convert(tree, pointer, clt_basic(CLT_ULONG));
}

clt_node *clt_mixed_address(clt_tree *tree, clt_node *address) {
    clt_node *object = address->operands[0];
    const unsigned space = clt_space_bit(clt_qualifiers(object->type));
    clt_node *own = address->kind == CLT_DECAY ? clt_load(tree, object) : clt_address(tree, object);
    /* After a sum, NVIDIA's OpenCL would name a shared variable in the code for every space, which
     * its assembler refuses. */
    if (space != CLT_GLOBAL)
        own = clt_binary(tree, CLT_BIT_OR, bits_of(tree, own), base_of(tree, space));
    return clt_convert(tree, own, address->type);
}

static clt_node *points_into(clt_tree *tree, clt_node *mixed, unsigned space) {
    clt_node *tag = clt_binary(tree, CLT_SHIFT_RIGHT, bits_of(tree, mixed),
                               clt_integer(tree, CLT_INT, TAG_SHIFT));
    return clt_binary(tree, CLT_EQUAL, tag, clt_integer(tree, CLT_ULONG, tag_of(space)));
}

static clt_node *pointer_into(clt_tree *tree, clt_node *mixed, unsigned space) {
    if (space == CLT_GLOBAL)
        return mixed;
    return clt_convert(tree,
                       clt_binary(tree, CLT_SUBTRACT, bits_of(tree, mixed), base_of(tree, space)),
                       clt_pointer(tree, clt_in_space(tree, mixed->type->of, space)));
}

/* The value of an assignment is only copied. */
static bool is_chosen(const clt_node *use, const unsigned *spaces, size_t index) {
    return clt_is_mixed(spaces[index]) && !(index && clt_is_assignment(use));
}

/* Without those in which the use cannot be right. */
static unsigned possible_spaces(const clt_node *use, const unsigned *spaces, size_t index) {
    const bool is_builtin = use->kind == CLT_BUILTIN;
    unsigned possible = spaces[index] | CLT_GLOBAL;
    if (clt_is_assignment(use) || (is_builtin && !index && clt_builtin_writes(use)))
        possible &= ~(unsigned)CLT_CONSTANT;
    if (is_builtin && clt_is_atomic_builtin(use))
        possible &= ~(unsigned)CLT_SAID_PRIVATE;
    return possible;
}

/* The operands can be repeated, and a mixed one is a pointer even where `use` has an object. */
static clt_node *choose_from(clt_tree *tree, const clt_node *use, clt_node *const *operands,
                             const unsigned *spaces, size_t index, clt_rule *finish) {
    while (index < use->count && !is_chosen(use, spaces, index))
        index++;
    clt_node *own = clt_remake(tree, use, operands);
    if (index == use->count)
        return finish(tree, clt_copy(tree, own));
    clt_node *mixed = operands[index];
    clt_node *choice = NULL;
    /* Global memory comes first, and so takes what has no tag: a null pointer too. */
    for (unsigned space = CLT_GLOBAL; space <= CLT_SAID_PRIVATE; space *= 2) {
        if (!(possible_spaces(use, spaces, index) & space))
            continue;
        clt_node *pointer = pointer_into(tree, mixed, space);
        own->operands[index] =
            use->operands[index]->is_lvalue ? clt_dereference(tree, pointer) : pointer;
        clt_node *arm = choose_from(tree, use, own->operands, spaces, index + 1, finish);
        choice = choice ? CLT_NODE(tree, CLT_CHOOSE, arm->type,
                                   points_into(tree, clt_copy(tree, mixed), space), arm, choice)
                        : arm;
    }
    return choice;
}

clt_node *clt_use_in_each_space(clt_tree *tree, clt_node *use, const unsigned *spaces,
                                clt_rule *finish) {
    clt_node **operands = CLC_NEW_ARRAY(tree->reader, clt_node *, use->count);
    clt_nodes steps = {0};
    for (size_t i = use->count; i--;) { /* an assignment's value comes before its target */
        clt_node *operand = use->operands[i];
        operands[i] = operand->is_lvalue ? clt_address(tree, operand) : operand;
        if (operand->count)
            clt_work_out_first(tree, &operands[i], &steps);
    }
    clt_node *choice = choose_from(tree, use, operands, spaces, 0, finish);
    CLC_PUSH(tree->reader, steps, choice);
    return clt_new_node(tree, CLT_COMMA, choice->type, steps.items, steps.count);
}
