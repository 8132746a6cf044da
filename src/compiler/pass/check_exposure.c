/* Which stored pointers must keep their 8 bytes: those that the host or other work-items can see,
 * and those that may be reached as another type. */
#include "base/size.h"
#include "compiler/pass/check.h"

enum { MAX_ALIGNMENT = 128 }; /* that a cast gets of a variable: that of the widest vector */

bool clt_is_opaque(const clt_type *type) {
    while (type->kind == CLT_ARRAY || type->kind == CLT_POINTER)
        type = type->of;
    return type->kind >= CLT_SAMPLER && type->kind < CLT_VECTOR;
}

/* The flag that says whether the slot is thin. */
static bool *exposure_of(const clt_checker *checker, const clt_node *slot) {
    while (slot->kind == CLT_INDEX && slot->operands[0]->kind == CLT_DECAY)
        slot = slot->operands[0]->operands[0];
    if (slot->kind == CLT_VARIABLE)
        return &checker->entities[slot->variable->entity.number].is_exposed;
    return slot->kind == CLT_MEMBER
               ? &checker->entities[slot->operands[0]->type->record->number].is_exposed
               : NULL;
}

/* The flag for all pointers like `pointer` that are reached through pointers. */
static bool *thinness_of(clt_checker *checker, const clt_type *pointer) {
    return &checker->are_thin[clt_space_of(pointer) / CLT_GLOBAL][pointer->of->kind];
}

bool clt_is_fat_pointee(clt_checker *checker, const clt_type *type) {
    type = clt_element_type(type);
    return type->kind == CLT_POINTER && !*thinness_of(checker, type);
}

bool clt_holds_fat(clt_checker *checker, const clt_node *slot) {
    const bool *is_exposed = exposure_of(checker, slot);
    return is_exposed ? !*is_exposed : clt_is_fat_pointee(checker, slot->type);
}

size_t clt_declared_size(const clt_checker *checker, const clt_type *type) {
    if (type->kind == CLT_ARRAY)
        return type->count * clt_declared_size(checker, type->of);
    const size_t bytes = type->record ? checker->entities[type->record->number].declared_bytes : 0;
    return bytes ? bytes : clt_size(checker->tree, type);
}

typedef struct {
    clt_checker *checker;
    bool has_changed;
} search;

static void raise(search *state, bool *flag) {
    state->has_changed |= !*flag;
    *flag = true;
}

static void expose_records(search *state, const clt_type *type) {
    const clt_record *record = clt_element_type(type)->record;
    if (!record || state->checker->entities[record->number].is_exposed)
        return;
    raise(state, &state->checker->entities[record->number].is_exposed);
    for (size_t i = 0; i < record->members.count; i++)
        expose_records(state, record->members.items[i].type);
}

static void expose_pointee(search *state, const clt_type *type) {
    for (; type->kind == CLT_POINTER; type = clt_element_type(type->of)) {
        expose_records(state, type->of);
        if (clt_element_type(type->of)->kind == CLT_POINTER)
            raise(state, thinness_of(state->checker, clt_element_type(type->of)));
    }
}

/* The records that an lvalue is a part of. */
static void expose_wholes(search *state, const clt_node *part) {
    for (; part->kind == CLT_MEMBER || part->kind == CLT_INDEX || part->kind == CLT_DECAY;
         part = part->operands[0])
        if (part->kind == CLT_MEMBER)
            expose_records(state, part->operands[0]->type);
}

static void note_conversion(search *state, const clt_node *node) {
    clt_checker *checker = state->checker;
    const clt_type *from = node->operands[0]->type;
    const clt_type *to = node->type;
    const clt_node *source = clt_unconverted(node);
    if (to->kind <= CLT_BOOL || (source->kind == CLT_INTEGER && !source->integer) ||
        (from->kind == CLT_POINTER && to->kind == CLT_POINTER && clt_same_type(from->of, to->of)))
        return;
    expose_pointee(state, from);
    expose_pointee(state, to);
    /* It may be to tell a member's offset. An array is mostly cast to reach it in other steps. */
    if (source->kind == CLT_ADDRESS
            ? source->operands[0]->kind == CLT_MEMBER || to->kind != CLT_POINTER
            : source->kind == CLT_DECAY && to->kind != CLT_POINTER)
        expose_wholes(state, source->operands[0]);
    const clt_type *element = to->kind == CLT_POINTER ? clt_element_type(to->of) : NULL;
    if (element && element->kind != CLT_VOID && (!element->record || element->record->is_complete))
        checker->cast_alignment =
            clc_larger(checker->cast_alignment,
                       clc_smaller(clt_alignment(checker->tree, element), MAX_ALIGNMENT));
}

/* A slot whose address is taken must be like all that are reached through pointers. */
static void note_address(search *state, const clt_node *slot) {
    bool *is_exposed = exposure_of(state->checker, slot);
    if (!is_exposed || clt_element_type(slot->type)->kind != CLT_POINTER)
        return;
    bool *are_thin = thinness_of(state->checker, clt_element_type(slot->type));
    if (!*is_exposed && !*are_thin)
        return;
    raise(state, are_thin);
    expose_wholes(state, slot);
    raise(state, is_exposed);
}

/* Operands whose conversion, or whose address, shows no bytes to anyone. */
static bool looks_through(const clt_node *node, const clt_node *operand) {
    if (node->kind == CLT_BINARY && clt_gives_truth(node->op))
        return operand->kind == CLT_CONVERT && operand->type->kind == CLT_POINTER;
    if (node->kind == CLT_BUILTIN && !node->builtin->name)
        return operand->kind == CLT_ADDRESS;
    return node->kind == CLT_INDEX && operand->kind == CLT_DECAY;
}

static void scan(search *state, const clt_node *node) {
    const clt_type *type = node->type;
    if (type && type->kind == CLT_POINTER && (clt_space_of(type) & ~(unsigned)CLT_GENERIC))
        expose_pointee(state, type);
    if (node->kind == CLT_VARIABLE && node->variable->storage != CLT_ON_STACK) {
        raise(state, exposure_of(state->checker, node));
        expose_records(state, node->variable->entity.type);
    } else if (type && node->kind == CLT_CONVERT) {
        note_conversion(state, node);
    } else if (node->kind == CLT_ADDRESS || node->kind == CLT_DECAY) {
        note_address(state, node->operands[0]);
    }
    const bool sees_bytes = node->kind == CLT_BUILTIN || node->kind == CLT_ASSEMBLY;
    if (sees_bytes && type)
        expose_records(state, type);
    for (size_t i = 0; i < node->count; i++) {
        const clt_node *operand = node->operands[i];
        if (operand && sees_bytes)
            expose_records(state, operand->type);
        if (operand && node->kind == CLT_ASSEMBLY && operand->is_lvalue &&
            operand->type->kind == CLT_POINTER) {
            raise(state, thinness_of(state->checker, operand->type));
            note_address(state, operand);
        }
        if (operand)
            scan(state, looks_through(node, operand) ? operand->operands[0] : operand);
    }
}

static void expose_by_layout(search *state, const clt_record *record) {
    bool is_plain = !record->is_union;
    for (size_t i = 0; i < record->members.count; i++)
        is_plain &= record->places[i].alignment >=
                    clt_natural_alignment(state->checker->tree, record->members.items[i].type);
    if (!is_plain)
        expose_records(state, &(clt_type){.kind = CLT_RECORD, .record = (clt_record *)record});
}

static void fatten(clt_checker *checker, clt_record *record) {
    clt_tree *tree = checker->tree;
    clt_packing *each = CLC_NEW_ARRAY(tree->reader, clt_packing, record->members.count);
    clt_field *members = CLC_NEW_ARRAY(tree->reader, clt_field, record->members.count);
    for (size_t i = 0; i < record->members.count; i++) {
        each[i].least_alignment = record->places[i].alignment;
        members[i] = record->members.items[i];
        members[i].type = clt_retype(checker, members[i].type, true);
    }
    checker->entities[record->number].declared_bytes = record->size;
    record->members.items = members;
    record->size = 0;
    clt_lay_out(tree, record, (clt_packing){.least_alignment = record->alignment}, each);
}

void clt_find_exposed(clt_checker *checker) {
    clt_tree *tree = checker->tree;
    search state = {checker, true};
    for (size_t i = 0; i < tree->defined_records.count; i++)
        expose_by_layout(&state, tree->defined_records.items[i]);
    for (size_t i = 0; i < tree->variables.count; i++)
        scan(&state, tree->variables.items[i]->node);
    while (state.has_changed) {
        state.has_changed = false;
        for (size_t i = 0; i < tree->functions.count; i++) {
            const clt_function *function = tree->functions.items[i];
            if (!clt_is_checked(checker, function))
                continue;
            for (size_t k = 0; function->is_kernel && k < function->parameters.count; k++)
                expose_records(&state, function->parameters.items[k]->entity.type);
            scan(&state, function->body);
        }
    }
    /* Laying a record out lists it anew. Those of check.cl come first, and stay as they are. */
    const size_t count = tree->defined_records.count;
    const clt_record **records = tree->defined_records.items;
    tree->defined_records.items = NULL;
    tree->defined_records.count = 0;
    for (size_t i = 0; i < count; i++) {
        clt_checked_entity *known = &checker->entities[records[i]->number];
        const bool is_ours = records[i]->number <= checker->job.last_number;
        if (is_ours) /* of which only the fat pointers come into a user's objects */
            known->declared_bytes = clt_size(tree, clt_pointer(tree, clt_basic(CLT_VOID)));
        if (is_ours || known->is_exposed)
            CLC_PUSH(tree->reader, tree->defined_records, records[i]);
        else
            fatten(checker, (clt_record *)records[i]);
    }
}
