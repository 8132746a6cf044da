/* C's initialisers. C++ has no designators out of order, so they are gathered into a tree first. */
#include "translator/translator.h"

struct clt_initializer {
    const clt_value *value;
    struct {
        clt_initializer **items; /* NULL: zero */
        size_t count;
    } children;
};

typedef struct {
    clt_translator *t;
    const clt_value *pending; /* read already, and meant for the first scalar further in */
} reading;

static void read_into(reading *r, clt_initializer *node, const clt_type *type);

static size_t child_count(const clt_type *type) {
    if (type->record)
        return type->record->members.count;
    return type->count || type->is_zero_length ? type->count : SIZE_MAX;
}

static const clt_type *child_type(const clt_type *type, size_t index) {
    return type->record ? type->record->members.items[index].type : type->of;
}

static bool is_union(const clt_type *type) {
    return type->record && type->record->is_union;
}

static clt_initializer *child(clt_translator *t, clt_initializer *node, const clt_type *type,
                              size_t index) {
    if (node->value)
        CLT_FAIL(t, "initialising part of a member that has a value already is not supported");
    if (is_union(type) && node->children.count != index + 1)
        node->children.count = 0;
    if (index >= node->children.count)
        clc_reader_charge(t->reader, t->last, index + 1 - node->children.count, 0);
    while (node->children.count <= index)
        CLC_PUSH(t->reader, node->children, NULL);
    if (!node->children.items[index])
        node->children.items[index] = CLC_NEW(t->reader, clt_initializer);
    return node->children.items[index];
}

static void set_value(clt_translator *t, clt_initializer *node, clt_value value) {
    clt_value *copy = CLC_NEW(t->reader, clt_value);
    *copy = value;
    *node = (clt_initializer){.value = copy};
}

static bool at_designator(const reading *r) {
    return !r->pending && (clt_at(r->t, "[") || clt_at(r->t, "."));
}

static void read_element(reading *r, clt_initializer *node, const clt_type *type) {
    read_into(r, node, type);
    /* Where braces are left out, a deeper level has taken the comma already. */
    if (!clc_is(r->t->last, ",") && !clt_at(r->t, "}"))
        clt_expect(r->t, ",");
}

/* The elements from `index` on, up to a designator, the end of the braces or the end of the type.
 */
static void read_run(reading *r, clt_initializer *node, const clt_type *type, size_t index) {
    clt_translator *t = r->t;
    const size_t end = is_union(type) && type->record->members.count ? 1 : child_count(type);
    for (; index < end && !at_designator(r) && (r->pending || !clt_at(t, "}")); index++)
        read_element(r, child(t, node, type, index), child_type(type, index));
}

static void read_designated(reading *r, clt_initializer *node, const clt_type *type) {
    clt_translator *t = r->t;
    size_t index = SIZE_MAX;
    if (type->kind == CLT_ARRAY && clt_accept(t, "[")) {
        index = clt_integer_constant(t, "an index").number;
        clt_expect(t, "]");
    } else if (type->record && clt_accept(t, ".")) {
        index = clt_find_member(type->record, clt_expect_name(t));
        if (index < child_count(type) && !type->record->members.items[index].name)
            t->next -= 2; /* the anonymous member reads the designator again */
    }
    if (index >= child_count(type))
        CLT_FAIL(t, "%s has no such element or member", clt_show(t, type));
    clt_initializer *inner = child(t, node, type, index);
    if (at_designator(r)) {
        read_designated(r, inner, child_type(type, index));
    } else {
        clt_expect(t, "=");
        read_element(r, inner, child_type(type, index));
    }
    read_run(r, node, type, index + 1);
}

static bool takes_string(const clt_type *type) {
    return type->kind == CLT_ARRAY && (type->of->kind == CLT_CHAR || type->of->kind == CLT_UCHAR);
}

static void read_braced(reading *r, clt_initializer *node, const clt_type *type) {
    clt_translator *t = r->t;
    *node = (clt_initializer){0};
    if (type->kind == CLT_VECTOR) {
        clt_values parts = {0};
        while (!clt_at(t, "}")) {
            const clt_value part = clt_assignment_expression(t);
            CLC_PUSH(t->reader, parts, part);
            if (!clt_accept(t, ","))
                break;
        }
        set_value(t, node, clt_vector_literal(t, type, parts, true));
    } else if (takes_string(type) ? clc_kind(t->next) == CLC_TOKEN_STRING
                                  : type->kind != CLT_ARRAY && !type->record) {
        read_into(r, node, type);
        clt_accept(t, ",");
    } else {
        read_run(r, node, type, 0);
        while (at_designator(r))
            read_designated(r, node, type);
    }
    if (!clt_accept(t, "}"))
        CLC_SYNTAX_ERROR(t->reader, t->next, "too many initialisers for %s", clt_show(t, type));
}

static void spread_string(clt_translator *t, clt_initializer *node, const clt_type *type,
                          const clt_value *string) {
    const size_t length = string->type->count; /* with its NUL, which need not fit */
    if (length - 1 > child_count(type))
        CLT_FAIL(t, "the string is too long for %s", clt_show(t, type));
    *node = (clt_initializer){0};
    for (size_t i = 0; i < length && i < child_count(type); i++)
        set_value(t, child(t, node, type, i),
                  clt_integer(t, type->of->kind, (unsigned char)string->string[i]));
}

static void read_into(reading *r, clt_initializer *node, const clt_type *type) {
    clt_translator *t = r->t;
    clt_descend(t);
    if (!r->pending && clt_accept(t, "{")) {
        read_braced(r, node, type);
    } else {
        const clt_value value = r->pending ? *r->pending : clt_assignment_expression(t);
        r->pending = NULL;
        if (takes_string(type) && value.is_string_literal && value.type->kind == CLT_ARRAY) {
            spread_string(t, node, type, &value);
        } else if (type->kind == CLT_ARRAY ||
                   (type->record && child_count(type) && !clt_same_type(type, value.type))) {
            r->pending = &value;
            read_run(r, node, type, 0);
            const bool is_left_over = r->pending;
            r->pending = NULL;
            if (is_left_over)
                CLT_FAIL(t, "an array of length 0 takes only {} as its initialiser");
        } else {
            set_value(t, node, clt_convert(t, value, type, "an initialiser"));
        }
    }
    clt_ascend(t);
}

const clt_initializer *clt_read_initializer(clt_translator *t, const clt_type **type) {
    clt_initializer *root = CLC_NEW(t->reader, clt_initializer);
    const bool is_array = (*type)->kind == CLT_ARRAY;
    if (!is_array)
        clt_size(t, *type);
    if (clt_at(t, "{") || (takes_string(*type) && clc_kind(t->next) == CLC_TOKEN_STRING))
        read_into(&(reading){t, NULL}, root, *type);
    else
        set_value(t, root, clt_convert(t, clt_assignment_expression(t), *type, "an initialiser"));
    if (is_array && !(*type)->count)
        *type = root->children.count ? clt_array(t, (*type)->of, root->children.count)
                                     : clt_zero_length_array(t, (*type)->of);
    return root;
}

const clt_value *clt_initializer_value(const clt_initializer *initializer) {
    return initializer->value;
}

const char *clt_initializer_string(clt_translator *t, const clt_initializer *initializer) {
    char *bytes = CLC_NEW_ARRAY(t->reader, char, initializer->children.count + 1);
    for (size_t i = 0; i < initializer->children.count && initializer->children.items[i]; i++) {
        const clt_value *letter = initializer->children.items[i]->value;
        if (!letter || !letter->is_known)
            return NULL;
        bytes[i] = (char)letter->number;
    }
    return bytes;
}

bool clt_initializer_is_static(const clt_initializer *initializer) {
    for (size_t i = 0; i < initializer->children.count; i++)
        if (initializer->children.items[i] &&
            !clt_initializer_is_static(initializer->children.items[i]))
            return false;
    return !initializer->value || initializer->value->is_static;
}

void clt_write_initializer(clt_translator *t, clc_text *out, const clt_type *type,
                           const clt_initializer *initializer) {
    if (initializer && initializer->value) {
        clt_write(t, out, initializer->value->code);
        return;
    }
    const size_t count = initializer ? initializer->children.count : 0;
    clc_text_add(out, "{");
    const char *separator = "";
    for (size_t i = is_union(type) && count ? count - 1 : 0; i < count; i++) {
        if (!clt_size(t, child_type(type, i)))
            continue;
        clc_text_add(out, separator);
        separator = ", ";
        if (type->record && type->record->is_union && i) {
            type->record->is_designated = true;
            clt_use(t, "choice");
            clc_text_format(out, "CL_CHOOSE(%zu, %s) ", i, clt_member_name(t, type->record, i));
        } else if (type->record && type->record->is_irregular && type->record->places[i].gap) {
            clc_text_add(out, "{}, ");
        }
        clt_write_initializer(t, out, child_type(type, i), initializer->children.items[i]);
    }
    clc_text_add(out, "}");
}

/* Appends a store for each value. Returns whether they leave nothing to be zeroed. */
static bool list_stores(clt_translator *t, clt_value target, const clt_initializer *node,
                        clt_values *stores) {
    if (node->value) {
        const clt_value store = {.code = clt_store(t, target, *node->value)};
        CLC_PUSH(t->reader, *stores, store);
        return true;
    }
    bool complete = node->children.count == child_count(target.type) && !is_union(target.type);
    for (size_t i = 0; i < node->children.count; i++) {
        const clt_initializer *inner = node->children.items[i];
        complete &=
            inner && list_stores(t,
                                 target.type->record
                                     ? clt_member(t, target, i)
                                     : clt_lvalue(target.type->of, CLT_CODE(t, "$[$]", target.code,
                                                                            CLT_LEAF(t, "%zu", i))),
                                 inner, stores);
    }
    return complete;
}

const clt_code *clt_initialize(clt_translator *t, clt_value target,
                               const clt_initializer *initializer) {
    clt_values stores = {0};
    CLC_PUSH(t->reader, stores, (clt_value){0});
    if (list_stores(t, target, initializer, &stores) && stores.count > 1)
        return clt_list(t, stores.items + 1, stores.count - 1);
    clt_use(t, "clear");
    stores.items[0].code = CLT_CODE(t, "cl_clear(&$)", target.code);
    return clt_list(t, stores.items, stores.count);
}
