/* OpenCL C 1.2 has no global variables. Those of CUDA C get places in one block of memory, which
 * the host fills once and passes to each kernel that reaches any of them. */
#include "base/size.h"
#include "compiler/pass/passes.h"

enum { VECTOR_ALIGNMENT = 16, MOST_ALIGNMENT = 128 /* which OpenCL promises for a buffer */ };

static bool is_in_block(const clt_variable *variable) {
    return variable->storage == CLT_IN_PROGRAM &&
           (clt_qualifiers(variable->entity.type) & CLT_GLOBAL);
}

/* ---- What the block starts with ---- */

typedef struct {
    clt_tree *tree;
    const clt_variable *variable;
    unsigned char *bytes; /* NULL only measures */
    size_t end;           /* of the last byte that is not zero */
} filling;

static void put_byte(filling *fill, size_t offset, unsigned char byte) {
    if (byte && fill->bytes)
        fill->bytes[offset] = byte;
    if (byte)
        fill->end = clc_larger(fill->end, offset + 1);
}

static uint64_t floating_bits(clt_tree *tree, const clt_node *number) {
    const clt_kind kind = number->type->kind;
    const double value =
        number->kind == CLT_DIGITS ? clt_read_digits(tree, number->bytes, kind) : number->floating;
    const float narrow = (float)value;
    uint32_t narrow_bits = 0;
    uint64_t bits = 0;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &value, sizeof value);
    return kind == CLT_HALF ? clt_half_bits(value) : kind == CLT_FLOAT ? narrow_bits : bits;
}

static uint64_t bits_of(const filling *fill, const clt_node *scalar) {
    scalar = clt_unconverted(scalar);
    if (scalar->kind == CLT_DIGITS || scalar->kind == CLT_FLOATING)
        return floating_bits(fill->tree, scalar);
    if (scalar->kind != CLT_INTEGER)
        CLC_SYNTAX_ERROR(fill->tree->reader, &fill->variable->entity,
                         "'%s' can change and starts with an address, which is not supported on "
                         "OpenCL; make it const, or let a kernel set it",
                         fill->variable->entity.name);
    return scalar->integer;
}

static void put_start(filling *fill, const clt_node *start, const clt_type *type, size_t offset) {
    if (!start)
        return;
    const size_t size = clt_size(fill->tree, type);
    if (start->kind == CLT_STRING) {
        for (size_t i = 0; i < clc_smaller(size, start->type->count); i++)
            put_byte(fill, offset + i, (unsigned char)start->bytes[i]);
    } else if (start->kind == CLT_LIST || start->kind == CLT_JOIN) {
        const size_t stride = type->record ? 0 : clt_size(fill->tree, type->of);
        for (size_t i = 0; i < start->count; i++)
            put_start(fill, start->operands[i], clt_part_type(type, i),
                      offset + (type->record ? type->record->places[i].offset : i * stride));
    } else {
        const uint64_t bits = bits_of(fill, start);
        for (size_t i = 0; i < size; i++)
            put_byte(fill, offset + i, (unsigned char)(bits >> 8 * i));
    }
}

/* Returns how far into the variable there is anything but zeros. */
static size_t write_start(clt_tree *tree, const clt_variable *variable, unsigned char *to) {
    filling fill = {tree, variable, .end = 0};
    fill.bytes = to;
    put_start(&fill, variable->start, variable->entity.type, 0);
    return fill.end;
}

/* ---- Places ---- */

static void add_to_block(clt_tree *tree, clt_variable *variable, clc_variable_block *block) {
    const clt_entity *entity = &variable->entity;
    const size_t size = clt_size(tree, entity->type);
    const size_t alignment = clc_larger(variable->alignment, clt_alignment(tree, entity->type));
    if (alignment > MOST_ALIGNMENT)
        CLC_SYNTAX_ERROR(
            tree->reader, entity,
            "'%s' is aligned to %zu bytes, and more than %d is not supported on OpenCL",
            entity->name, alignment, MOST_ALIGNMENT);
    variable->offset = clc_round_up(block->bytes, clc_larger(alignment, VECTOR_ALIGNMENT));
    if (size > INT64_MAX - variable->offset)
        clc_reader_fail(tree->reader, entity->place, CLCUDA_ERROR_LIMIT,
                        "with '%s', the program's variables pass the limit of 2^63 bytes",
                        entity->name);
    block->bytes = variable->offset + clc_larger(size, 1);
}

/* Those that start as zeros come last, so that what is saved has none of their bytes. */
static void lay_out(clt_tree *tree, clt_variables variables, clc_arena *arena,
                    clc_variable_block *block) {
    clt_variables blank = {0};
    for (size_t i = 0; i < variables.count; i++) {
        clt_variable *variable = variables.items[i];
        const size_t end = write_start(tree, variable, NULL);
        if (!end) {
            CLC_PUSH(tree->reader, blank, variable);
            continue;
        }
        add_to_block(tree, variable, block);
        clc_reader_charge(tree->reader, variable->entity.place, 0,
                          variable->offset + end - block->start_bytes);
        block->start_bytes = variable->offset + end;
    }
    unsigned char *start =
        clc_reader_need(tree->reader, clc_arena_alloc(arena, block->start_bytes + 1));
    for (size_t i = 0; i < variables.count; i++)
        write_start(tree, variables.items[i], start + variables.items[i]->offset);
    block->start = start;
    for (size_t i = 0; i < blank.count; i++)
        add_to_block(tree, blank.items[i], block);
    for (size_t i = 0; i < variables.count; i++) {
        const clt_variable *variable = variables.items[i];
        const clc_named_variable symbol = {variable->entity.name, variable->offset,
                                           clt_size(tree, variable->entity.type)};
        if (variable->is_symbol)
            clc_reader_check(tree->reader, clc_variable_block_name(arena, block, symbol));
    }
}

/* A driver may keep what a kernel reads in registers, if the kernel has only constants. */
static const clt_type *block_pointer(clt_tree *tree, bool is_constant) {
    const clt_type *byte =
        clt_qualify(tree, clt_basic(CLT_UCHAR), CLT_GLOBAL | (is_constant ? CLT_CONST : 0));
    return clt_qualify(tree, clt_pointer(tree, byte), is_constant ? CLT_RESTRICT : 0);
}

/* The block comes before the parameters that checks have added, which the type does not list. */
static clt_node *place(clt_tree *tree, clt_variable *variable, clt_nodes *start) {
    (void)start;
    clt_function *kernel = tree->function;
    if (!kernel->takes_variables) {
        const size_t index = kernel->entity.type->parameters.count;
        clt_variable *added = clt_add_parameter(tree, "variables", block_pointer(tree, true));
        clt_variable **slot = &kernel->parameters.items[index];
        memmove(slot + 1, slot, (kernel->parameters.count - 1 - index) * sizeof(clt_variable *));
        *slot = added;
    }
    kernel->takes_variables = true;
    const size_t last = kernel->entity.type->parameters.count - 1;
    clt_variable *block = kernel->parameters.items[last];
    if (!(clt_qualifiers(variable->entity.type) & CLT_CONST))
        kernel->entity.type->parameters.items[last].type = block->entity.type = block->node->type =
            block_pointer(tree, false);
    clt_node *base = clt_load(tree, block->node);
    clt_node *address =
        CLT_NODE(tree, CLT_BINARY, base->type, base, clt_integer(tree, CLT_LONG, variable->offset));
    address->op = CLT_ADD;
    return clt_object_at(tree, address, variable->entity.type);
}

static clt_node *refuse_address(clt_tree *tree, clt_node *node) {
    if (node->kind == CLT_ADDRESS || node->kind == CLT_DECAY) {
        const clt_node *object = node->operands[0];
        while (object->kind == CLT_MEMBER)
            object = object->operands[0];
        if (object->kind == CLT_VARIABLE && is_in_block(object->variable))
            CLT_FAIL(tree,
                     "a constant that starts with the address of '%s', which can change, is not "
                     "supported on OpenCL",
                     object->variable->entity.name);
    }
    return node;
}

void clt_place_variables(clt_tree *tree, clc_arena *arena, clc_variable_block *block) {
    clt_variables moved = {0};
    clt_variables kept = {0};
    for (size_t i = 0; i < tree->variables.count; i++) {
        clt_variable *variable = tree->variables.items[i];
        if (is_in_block(variable)) {
            CLC_PUSH(tree->reader, moved, variable);
            continue;
        }
        CLC_PUSH(tree->reader, kept, variable);
        if (variable->start && !variable->needs_no_rule)
            clt_rewrite(tree, variable->start, refuse_address);
    }
    if (!moved.count)
        return;
    tree->variables = kept;
    lay_out(tree, moved, arena, block);
    clt_hand_down(tree, &(clt_supplier){is_in_block, place});
}
