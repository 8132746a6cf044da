/* Splits a pointer variable that is used for one thing after another, as in "p = in; ...; p =
 * tile;", so that each can have its own space.
 *
 * A statement that assigns to it starts a new version. After the block of that statement the
 * variable is any of its versions, and they become one only if it is then read. */
#include "compiler/pass/space.h"

typedef struct version {
    struct version *same;
    struct version *sources[2]; /* that it may be, until it is read */
    struct version *next;       /* to be read */
    size_t made_at, read_at;    /* by the clock */
    clt_variable *variable;     /* that stands for it in the end */
} version;

typedef struct {
    version *current;
    bool is_pinned; /* its address is taken */
    bool is_taken;  /* some version has the variable itself */
} history;

typedef struct {
    history *variable;
    version *earlier;
} assignment;

typedef struct {
    assignment *items;
    size_t count;
} assignments;

typedef struct open_assignment {
    assignment made;
    struct open_assignment *earlier;
} open_assignment;

typedef struct {
    clt_node **at;
    version *meant;
} naming;

typedef struct {
    clt_tree *tree;
    history *variables; /* by number */
    size_t clock;
    assignments all;
    open_assignment *open; /* those of the blocks that have not ended */
    struct {
        naming *items;
        size_t count;
    } namings;
    bool has_jumps; /* that blocks do not show */
} splitting;

static version *find(version *item) {
    for (; item->same; item = item->same)
        if (item->same->same)
            item->same = item->same->same;
    return item;
}

static version *new_version(splitting *work, version *first, version *second) {
    version *made = CLC_NEW(work->tree->reader, version);
    *made = (version){.sources = {first, second}, .made_at = ++work->clock};
    return made;
}

static void read_version(splitting *work, version *first) {
    first->next = NULL;
    for (version *pending = first; pending;) {
        version *item = pending;
        pending = item->next;
        item->read_at = ++work->clock;
        for (size_t i = 0; i < 2 && item->sources[i]; i++) {
            version *source = item->sources[i];
            item->sources[i] = NULL;
            if (find(source) != find(item))
                find(source)->same = find(item);
            source->next = pending;
            pending = source;
        }
    }
}

/* NULL unless the node names a pointer of the function's own. */
static history *history_of(splitting *work, const clt_node *node) {
    if (node->kind != CLT_VARIABLE || node->type->kind != CLT_POINTER ||
        node->variable->storage != CLT_ON_STACK)
        return NULL;
    history *known = &work->variables[node->variable->entity.number];
    if (!known->current) /* a parameter or a temporary, which is there before any loop */
        known->current = CLC_NEW(work->tree->reader, version);
    return known;
}

static void end_block(splitting *work, const open_assignment *outer) {
    for (; work->open != outer; work->open = work->open->earlier) {
        history *variable = work->open->made.variable;
        variable->current = new_version(work, variable->current, work->open->made.earlier);
    }
}

/* What a loop reads from before it, it may also read from its last round. */
static void end_loop(splitting *work, size_t started_at, size_t first_assignment) {
    for (size_t i = first_assignment; i < work->all.count; i++) {
        const assignment made = work->all.items[i];
        if (made.earlier->made_at <= started_at && made.earlier->read_at > started_at)
            read_version(work, made.variable->current);
    }
}

static void follow(splitting *work, clt_node **at);

/* `cases` is where the assignments of a switch start, if this is directly in its body. */
static void follow_statement(splitting *work, clt_node **at, open_assignment *const *cases) {
    clt_node *node = *at;
    history *target = node->kind == CLT_ASSIGN ? history_of(work, node->operands[0]) : NULL;
    if (node->kind == CLT_SEQUENCE || node->kind == CLT_COMMA) {
        for (size_t i = 0; i < node->count; i++)
            follow_statement(work, &node->operands[i], cases);
    } else if (node->kind == CLT_CASE && cases) {
        end_block(work, *cases);
    } else if (target) {
        follow(work, &node->operands[1]);
        open_assignment *added = CLC_NEW(work->tree->reader, open_assignment);
        *added = (open_assignment){{target, target->current}, work->open};
        work->open = added;
        CLC_PUSH(work->tree->reader, work->all, added->made);
        target->current = new_version(work, NULL, NULL);
        CLC_PUSH(work->tree->reader, work->namings, ((naming){node->operands, target->current}));
    } else {
        follow(work, at);
    }
}

static void follow_block(splitting *work, clt_node *block, bool is_switch) {
    open_assignment *const outer = work->open;
    for (size_t i = 0; i < block->count; i++)
        follow_statement(work, &block->operands[i], is_switch ? &outer : NULL);
    end_block(work, outer);
}

static void follow(splitting *work, clt_node **at) {
    clt_node *node = *at;
    history *variable = history_of(work, node->kind == CLT_DECLARE ? node->variable->node : node);
    const size_t started_at = work->clock++;
    const size_t first_assignment = work->all.count;
    work->has_jumps |= node->kind == CLT_LABEL || node->kind == CLT_CASE;
    if (variable && node->kind == CLT_DECLARE) {
        variable->current = new_version(work, NULL, NULL);
    } else if (variable) {
        read_version(work, variable->current);
        CLC_PUSH(work->tree->reader, work->namings, ((naming){at, variable->current}));
    } else if (node->kind == CLT_BLOCK) {
        follow_block(work, node, false);
    } else if (node->kind == CLT_SWITCH) {
        follow(work, node->operands);
        follow_block(work, node->operands[1], true);
    } else {
        for (size_t i = 0; i < node->count; i++)
            if (node->operands[i])
                follow(work, &node->operands[i]);
    }
    if (node->kind == CLT_ADDRESS && (variable = history_of(work, node->operands[0])))
        variable->is_pinned = true;
    if (node->kind == CLT_LOOP || node->kind == CLT_DO)
        end_loop(work, started_at, first_assignment);
}

static clt_variable *variable_for(splitting *work, clt_variable *variable, version *meant) {
    history *known = &work->variables[variable->entity.number];
    meant = find(meant);
    if (!meant->variable && known->is_taken && !known->is_pinned) {
        meant->variable = clt_copy_variable(work->tree, variable);
        CLC_PUSH(work->tree->reader, work->tree->function->temporaries, meant->variable);
    } else if (!meant->variable) {
        meant->variable = variable;
        known->is_taken = true;
    }
    return meant->variable;
}

static void split(splitting *work, clt_function *function) {
    clt_node **parameters =
        CLC_NEW_ARRAY(work->tree->reader, clt_node *, function->parameters.count);
    /* Named first, they keep the values that they come with. */
    for (size_t i = 0; i < function->parameters.count; i++) {
        parameters[i] = function->parameters.items[i]->node;
        follow(work, &parameters[i]);
    }
    follow(work, &function->body);
    for (size_t i = 0; !work->has_jumps && i < work->namings.count; i++) {
        const naming named = work->namings.items[i];
        *named.at = variable_for(work, (*named.at)->variable, named.meant)->node;
    }
}

void clt_split_reused_pointers(clt_tree *tree, clt_functions functions) {
    history *variables = CLC_NEW_ARRAY(tree->reader, history, (size_t)tree->numbers_given + 1);
    for (size_t i = 0; i < functions.count; i++) {
        tree->function = functions.items[i];
        tree->place = tree->function->entity.place;
        split(&(splitting){.tree = tree, .variables = variables}, tree->function);
    }
    tree->function = NULL;
}
