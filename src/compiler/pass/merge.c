/* Each unit has its own records, even those from one header. This makes one of those that are
 * alike, so that they pass between units with no cast. A cast would hide their pointers from the
 * checks and from the inference of address spaces, and a driver may take two struct types never to
 * share memory. */
#include "compiler/pass/passes.h"

typedef struct {
    clt_record *first, *second;
} pair;

typedef struct {
    clt_tree *tree;
    /* By a record's number. */
    clt_record **merged_into; /* or NULL */
    size_t *rank;             /* from 1, in the order of definition; 0 if it has none */
    /* Of the current attempt. Those before the one in hand are taken to be alike. */
    struct {
        pair *items;
        size_t count;
    } pairs;
} merger;

static clt_record *survivor(const merger *state, clt_record *record) {
    while (state->merged_into[record->number])
        record = state->merged_into[record->number];
    return record;
}

/* The records that they lead to are left for later. */
static bool types_match(merger *state, const clt_type *first, const clt_type *second) {
    for (; first; first = first->of, second = second->of) {
        if (first->kind != second->kind || first->count != second->count ||
            first->qualifiers != second->qualifiers || first->alignment != second->alignment)
            return false;
        if (first->record)
            CLC_PUSH(state->tree->reader, state->pairs, ((pair){first->record, second->record}));
    }
    return true;
}

static bool records_match(merger *state, const clt_record *first, const clt_record *second) {
    if (first->is_union != second->is_union || strcmp(first->tag, second->tag) != 0)
        return false;
    if (!first->is_complete || !second->is_complete)
        return true;
    bool match =
        first->alignment == second->alignment && first->members.count == second->members.count;
    for (size_t i = 0; match && i < first->members.count; i++)
        match = first->members.items[i].name == second->members.items[i].name &&
                first->places[i].alignment == second->places[i].alignment &&
                types_match(state, first->members.items[i].type, second->members.items[i].type);
    return match;
}

/* With all that their members lead to, or not at all. The one that is defined first survives. */
static void try_to_merge(merger *state, pair start) {
    state->pairs.items = NULL;
    state->pairs.count = 0;
    CLC_PUSH(state->tree->reader, state->pairs, start);
    for (size_t i = 0; i < state->pairs.count; i++) {
        clt_record *first = survivor(state, state->pairs.items[i].first);
        clt_record *second = survivor(state, state->pairs.items[i].second);
        if (first == second) {
            state->pairs.items[i].second = NULL;
        } else if (records_match(state, first, second)) {
            const bool is_in_order =
                state->rank[first->number] - 1 < state->rank[second->number] - 1;
            state->pairs.items[i].second = is_in_order ? second : first; /* to undo it */
            state->merged_into[state->pairs.items[i].second->number] = is_in_order ? first : second;
        } else {
            while (i--)
                if (state->pairs.items[i].second)
                    state->merged_into[state->pairs.items[i].second->number] = NULL;
            return;
        }
    }
}

/* Returns the first record with its tag and its members' names, which may be itself. */
static clt_record *first_namesake(clt_tree *tree, clt_record *record) {
    clc_text names = {0};
    clc_text_format(&names, "struct %s", tree->is_cuda ? record->shown : record->tag);
    for (size_t i = 0; i < record->members.count; i++) {
        const clc_spelling *name = record->members.items[i].name;
        clc_text_format(&names, " %s", name ? name->text : "");
    }
    const char *key = clc_reader_need(tree->reader, clc_text_finish(&names, &tree->reader->arena));
    clc_spelling *known = clc_intern(tree->reader, CLC_TOKEN_OTHER, key, strlen(key));
    if (!known->meaning)
        known->meaning = record;
    return known->meaning;
}

/* ---- Putting the survivors in place ---- */

static void mend_type(const merger *state, const clt_type *type) {
    for (; type; type = type->of) {
        if (type->record && state->merged_into[type->record->number])
            ((clt_type *)type)->record = survivor(state, type->record);
        if (type->unlimited)
            mend_type(state, type->unlimited);
        for (size_t i = 0; i < type->parameters.count; i++)
            mend_type(state, type->parameters.items[i].type);
    }
}

static void mend_node(const merger *state, const clt_node *node) {
    if (!node)
        return;
    mend_type(state, node->type);
    if (node->kind == CLT_DECLARE)
        mend_type(state, node->variable->entity.type);
    if (node->kind == CLT_BUILTIN)
        mend_type(state, node->builtin->type_argument);
    for (size_t i = 0; i < node->count; i++)
        mend_node(state, node->operands[i]);
}

static void mend_variables(const merger *state, clt_variables variables) {
    for (size_t i = 0; i < variables.count; i++) {
        mend_type(state, variables.items[i]->entity.type);
        mend_node(state, variables.items[i]->node);
        mend_node(state, variables.items[i]->start);
    }
}

/* Returns how many are left. */
static size_t mend_records(const merger *state, const clt_record **records, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < records[i]->members.count; k++)
            mend_type(state, records[i]->members.items[k].type);
        if (!state->merged_into[records[i]->number])
            records[kept++] = records[i];
    }
    return kept;
}

void clt_merge_records(clt_tree *tree, unsigned last_kept) {
    merger state = {tree, CLC_NEW_ARRAY(tree->reader, clt_record *, tree->numbers_given + 1),
                    .rank = CLC_NEW_ARRAY(tree->reader, size_t, tree->numbers_given + 1)};
    for (size_t i = 0; i < tree->defined_records.count; i++)
        state.rank[tree->defined_records.items[i]->number] = i + 1;
    for (size_t i = 0; i < tree->defined_records.count; i++) {
        clt_record *record = (clt_record *)tree->defined_records.items[i];
        if (record->number > last_kept)
            try_to_merge(&state, (pair){first_namesake(tree, record), record});
    }
    tree->records.count = mend_records(&state, tree->records.items, tree->records.count);
    tree->defined_records.count =
        mend_records(&state, tree->defined_records.items, tree->defined_records.count);
    mend_variables(&state, tree->variables);
    for (size_t i = 0; i < tree->functions.count; i++) {
        const clt_function *function = tree->functions.items[i];
        mend_type(&state, function->entity.type);
        mend_variables(&state, function->parameters);
        mend_variables(&state, function->temporaries);
        mend_node(&state, function->body);
    }
}
