/* CUDA C's texture objects become images and samplers, which OpenCL C can only pass from parameter
 * to parameter. A parameter that is sampled, there or in a function that it is handed to, becomes
 * an image of that shape. Its sampler follows the declared parameters. A call that is given a
 * choice of textures, by "?:" or in a variable, becomes a choice of calls. */
#include "compiler/pass/passes.h"

/* What an integer parameter of the current function becomes. */
typedef struct {
    clt_variable *image, *sampler;
} texture;

static size_t parameter_index(const clt_function *function, const clt_node *node) {
    size_t index = 0;
    while (index < function->parameters.count &&
           (node->kind != CLT_VARIABLE || node->variable != function->parameters.items[index]))
        index++;
    return index;
}

static const clt_node *without_casts(const clt_node *value) {
    while (value->kind == CLT_CONVERT && value->operands[0]->type->kind == value->type->kind)
        value = value->operands[0];
    return value;
}

/* Which parameter the value is read from; their count if none. */
static size_t origin_of(const clt_function *function, const clt_node *value) {
    value = without_casts(value);
    return value->kind == CLT_LOAD ? parameter_index(function, value->operands[0])
                                   : function->parameters.count;
}

static _Noreturn void refuse_origin(clt_tree *tree) {
    CLT_FAIL(tree, "a texture object that is not a parameter of the kernel, or a copy of one by "
                   "value, is " CLT_OUTSIDE_SUBSET);
}

/* ---- Choices of textures ---- */

typedef struct {
    clt_tree *tree;
    bool *may_be; /* for each parameter */
    clt_variables followed;
} search;

static void find_origins(search *found, const clt_node *value);

static bool is_variable(const clt_node *node, const clt_variable *variable) {
    return node && node->kind == CLT_VARIABLE && node->variable == variable;
}

/* Of all that the variable is given. It may only be read and assigned to. */
static void follow(search *found, const clt_variable *variable, const clt_node *node) {
    if (is_variable(node, variable))
        refuse_origin(found->tree);
    if (!node || (node->kind == CLT_LOAD && is_variable(node->operands[0], variable)))
        return;
    clc_reader_charge(found->tree->reader, found->tree->place, 1, 0);
    const bool assigns = node->kind == CLT_ASSIGN && is_variable(node->operands[0], variable);
    if ((assigns || (node->kind == CLT_DECLARE && node->variable == variable)) &&
        node->operands[assigns])
        find_origins(found, node->operands[assigns]);
    for (size_t i = assigns; i < node->count; i++)
        follow(found, variable, node->operands[i]);
}

static void find_origins(search *found, const clt_node *value) {
    clt_tree *tree = found->tree;
    const size_t index = origin_of(tree->function, value);
    value = without_casts(value);
    if (index < tree->function->parameters.count) {
        found->may_be[index] = true;
        return;
    }
    if (value->kind == CLT_CHOOSE) {
        find_origins(found, value->operands[1]);
        find_origins(found, value->operands[2]);
        return;
    }
    const clt_node *object = value->kind == CLT_LOAD ? value->operands[0] : value;
    if (object->kind != CLT_VARIABLE || object->variable->storage != CLT_ON_STACK)
        refuse_origin(tree);
    for (size_t i = 0; i < found->followed.count; i++)
        if (found->followed.items[i] == object->variable)
            return;
    CLC_PUSH(tree->reader, found->followed, object->variable);
    clc_reader_descend(tree->reader, tree->place);
    follow(found, object->variable, tree->function->body);
    clc_reader_ascend(tree->reader);
}

static bool takes_choice(const clt_tree *tree, const clt_node *call, size_t index) {
    return clt_is_image(call->function->parameters.items[index]->entity.type) &&
           origin_of(tree->function, call->operands[index]) == tree->function->parameters.count;
}

/* Leaves only calls whose textures are parameters. */
static clt_node *split_call(clt_tree *tree, clt_node *call) {
    if (call->kind != CLT_CALL || !call->function->sampler_count)
        return call;
    size_t index = 0;
    while (index < call->count && !takes_choice(tree, call, index))
        index++;
    if (index == call->count)
        return call;
    const clt_variables *parameters = &tree->function->parameters;
    search found = {tree, .may_be = CLC_NEW_ARRAY(tree->reader, bool, parameters->count + 1)};
    clt_node *choice = call->operands[index];
    tree->place = call->place;
    find_origins(&found, choice);
    clt_node *chosen = clt_new_temporary(tree, choice->type)->node;
    clt_node *calls = NULL;
    for (size_t i = 0; i < parameters->count; i++) {
        if (!found.may_be[i])
            continue;
        clt_node *one = clt_copy(tree, call);
        one->operands[index] = clt_load(tree, parameters->items[i]->node);
        clt_node *test = clt_binary(tree, CLT_EQUAL, clt_load(tree, chosen),
                                    clt_copy(tree, one->operands[index]));
        one = split_call(tree, one);
        calls = calls ? clt_choose(tree, test, one, calls) : one;
    }
    if (!calls)
        refuse_origin(tree);
    return CLT_NODE(tree, CLT_COMMA, call->type, clt_assign(tree, chosen, choice), calls);
}

/* ---- Images and samplers ---- */

static texture *texture_of(clt_tree *tree, texture *textures, const clt_node *value) {
    const clt_variables *parameters = &tree->function->parameters;
    const size_t index = origin_of(tree->function, value);
    if (index == parameters->count)
        refuse_origin(tree);
    if (!textures[index].sampler)
        textures[index].sampler = clt_new_variable(tree, parameters->items[index]->entity.name,
                                                   clt_basic(CLT_SAMPLER), CLT_ON_STACK);
    return &textures[index];
}

static clt_node *image_of(clt_tree *tree, texture *of, const clt_type *type) {
    const char *name = of->sampler->entity.name;
    if (!of->image)
        of->image = clt_new_variable(tree, name, clt_basic(type->kind), CLT_ON_STACK);
    if (of->image->entity.type->kind != type->kind)
        CLT_FAIL(tree, "the texture '%s' is sampled both as an %s and as an %s", name,
                 clt_show(tree, of->image->entity.type), clt_show(tree, type));
    return clt_load(tree, of->image->node);
}

static clt_node *with_samplers(clt_tree *tree, texture *textures, const clt_node *call) {
    const clt_variables *parameters = &call->function->parameters;
    clt_node *longer = clt_longer_call(tree, call, parameters->count);
    for (size_t i = 0, next = call->count; i < call->count; i++) {
        const clt_type *type = parameters->items[i]->entity.type;
        if (!clt_is_image(type))
            continue;
        texture *given = texture_of(tree, textures, call->operands[i]);
        longer->operands[i] = image_of(tree, given, type);
        longer->operands[next++] = clt_load(tree, given->sampler->node);
    }
    return longer;
}

static clt_node *rewrite(clt_tree *tree, texture *textures, clt_node *node) {
    if (!node)
        return NULL;
    for (size_t i = 0; i < node->count; i++)
        node->operands[i] = rewrite(tree, textures, node->operands[i]);
    tree->place = node->place;
    if (node->kind == CLT_CALL && node->function->sampler_count)
        return with_samplers(tree, textures, node);
    if (node->kind != CLT_CONVERT || (!clt_is_image(node->type) && node->type->kind != CLT_SAMPLER))
        return node;
    texture *given = texture_of(tree, textures, node->operands[0]);
    return clt_is_image(node->type) ? image_of(tree, given, node->type)
                                    : clt_load(tree, given->sampler->node);
}

static bool names_texture(const clt_tree *tree, const texture *textures, const clt_node *node) {
    const size_t index = parameter_index(tree->function, node);
    return index < tree->function->parameters.count && textures[index].sampler;
}

/* As a number, a texture only shows that it is not null, and which parameter it is. */
static clt_node *forget_numbers(clt_tree *tree, const texture *textures, clt_node *node) {
    if (!node)
        return NULL;
    if (node->kind == CLT_LOAD && names_texture(tree, textures, node->operands[0]))
        return clt_integer(tree, node->type->kind, 1 + origin_of(tree->function, node));
    if (names_texture(tree, textures, node))
        CLT_FAIL(tree, "changing the texture '%s', or referring to it, is " CLT_OUTSIDE_SUBSET,
                 node->variable->entity.name);
    for (size_t i = 0; i < node->count; i++) {
        tree->place = node->place;
        node->operands[i] = forget_numbers(tree, textures, node->operands[i]);
    }
    return node;
}

static void change_parameters(clt_tree *tree, const texture *textures) {
    clt_function *function = tree->function;
    const size_t count = function->parameters.count;
    clt_own_parameters(tree, function);
    for (size_t i = 0; i < count; i++) {
        if (!textures[i].image)
            continue;
        clt_fields *fields = &((clt_type *)function->entity.type)->parameters;
        const clt_field sampler = {.type = clt_basic(CLT_SAMPLER)};
        function->parameters.items[i] = textures[i].image;
        fields->items[i].type = textures[i].image->entity.type;
        CLC_PUSH(tree->reader, function->parameters, textures[i].sampler);
        CLC_PUSH(tree->reader, *fields, sampler);
        function->sampler_count++;
    }
}

void clt_split_textures(clt_tree *tree, unsigned last_root) {
    const clt_functions functions = clt_mark_reached(tree, last_root);
    for (size_t i = 0; i < functions.count; i++) {
        clt_function *function = tree->function = functions.items[i];
        if (function->entity.number <= last_root)
            continue;
        texture *textures = CLC_NEW_ARRAY(tree->reader, texture, function->parameters.count);
        function->body = rewrite(tree, textures, clt_rewrite(tree, function->body, split_call));
        bool takes_any = false;
        for (size_t k = 0; k < function->parameters.count; k++)
            takes_any |= textures[k].sampler != NULL;
        if (!takes_any)
            continue;
        function->body = forget_numbers(tree, textures, function->body);
        change_parameters(tree, textures);
    }
    tree->function = NULL;
}
