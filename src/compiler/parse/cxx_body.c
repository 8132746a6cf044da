/* Which bodies are read: those of the kernels, and of whatever they reach. */
#include "compiler/parse/cxx.h"

void clt_start_cxx(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    clt_cxx *cxx = parser->cxx = CLC_NEW(tree->reader, clt_cxx);
    cxx->constructor = clt_spell(parser, "(constructor)");
    cxx->destructor = clt_spell(parser, "(destructor)");
    cxx->conversion = clt_spell(parser, "(conversion)");
    cxx->outside.entity =
        (clt_entity){.name = "", .type = clt_derive(tree, CLT_FUNCTION, clt_basic(CLT_VOID))};
    cxx->no_body.scope = clt_new_scope(parser, CLT_BLOCK_SCOPE, NULL);
    parser->body = &cxx->no_body;
    CLC_PUSH(tree->reader, parser->program_scope->used, parser->language_scope);
    tree->function = &cxx->outside;
    tree->complete_class = clt_complete_class;
}

/* ---- One function ---- */

static const clt_type *type_in_tree(clt_parser *parser, const clt_routine *routine) {
    clt_tree *tree = parser->tree;
    clt_type *type = clt_derive(tree, CLT_FUNCTION, routine->type->of);
    if (routine->has_this) {
        const clt_type *object = clt_qualify(tree, routine->owner->type,
                                             routine->specifiers.attributes.object_qualifiers);
        const clt_field self = {.type = clt_pointer_to(parser, object), .place = routine->place};
        CLC_PUSH(tree->reader, type->parameters, self);
    }
    for (size_t i = 0; i < routine->type->parameters.count; i++)
        CLC_PUSH(tree->reader, type->parameters, routine->type->parameters.items[i]);
    return type;
}

static clt_linkage linkage_of(const clt_routine *routine) {
    const clt_specifiers *said = &routine->specifiers;
    if (routine->is_library || clt_namespace_around(routine->home)->is_unnamed ||
        (said->is_static && !routine->owner))
        return CLT_INTERNAL;
    return said->is_inline || said->is_constexpr || routine->is_defaulted || routine->pattern ||
                   (routine->owner && routine->owner->origin)
               ? CLT_INLINE
               : CLT_EXTERNAL;
}

static void describe(clt_parser *parser, const clt_routine *routine) {
    clt_function *function = routine->function;
    const clt_attributes *attributes = &routine->specifiers.attributes;
    function->entity.type = type_in_tree(parser, routine);
    function->entity.place = routine->place;
    function->entity.linkage = linkage_of(routine);
    function->is_overloadable = !routine->has_c_linkage;
    function->is_library = routine->is_library;
    function->is_never_inlined = attributes->is_never_inlined;
    function->most_work_items = attributes->most_work_items;
    function->resident_groups = attributes->resident_groups;
}

static bool awaits_result(const clt_function *function) {
    return clt_depends(function->entity.type->of);
}

clt_function *clt_function_of(clt_parser *parser, clt_routine *routine) {
    clt_tree *tree = parser->tree;
    if (!routine->function) {
        routine->function = clt_new_function(
            tree, routine->has_c_linkage ? routine->name->text : routine->shown, routine->type);
        routine->function->routine = routine;
        routine->needed_at = tree->place;
        describe(parser, routine);
    }
    if (awaits_result(routine->function))
        clt_read_routine(parser, routine);
    if (awaits_result(routine->function) && tree->reader->error_count)
        clc_reader_leave(tree->reader, CLCUDA_ERROR_BUILD);
    if (awaits_result(routine->function))
        CLT_FAIL(tree, "'%s' is used before its result is known", routine->shown);
    return routine->function;
}

static void set_result(clt_tree *tree, const clt_type *result) {
    clt_type *type = clt_derive(tree, CLT_FUNCTION, clt_unqualify(tree, result));
    type->parameters = tree->function->entity.type->parameters;
    tree->function->entity.type = type;
}

clt_node *clt_prepare_result(clt_parser *parser, clt_node *value) {
    clt_tree *tree = parser->tree;
    if (awaits_result(tree->function))
        set_result(tree, value ? clt_deduce_auto(parser, tree->function->entity.type->of, value)
                               : clt_basic(CLT_VOID));
    const clt_type *result = tree->function->entity.type->of;
    if (value && result->reference && !value->type->record && !value->is_lvalue &&
        !clt_is_lvalue(value))
        CLT_FAIL(tree, "'%s' returns a reference to a temporary", tree->function->entity.name);
    const clt_class *class = value ? clt_completed(value->type) : NULL;
    if (class && class->has_moves && !result->reference && value->kind == CLT_VARIABLE &&
        value->variable->storage == CLT_ON_STACK)
        return clt_as_expiring(parser, value);
    return value && result->kind == CLT_VOID ? clt_value_of(parser, value) : value;
}

static void read_body(clt_parser *parser, void *state) {
    clt_routine *routine = state;
    clt_tree *tree = parser->tree;
    clt_function *function = tree->function = routine->function;
    const unsigned earlier_errors = tree->reader->error_count;
    tree->place = routine->place;
    if (function->entity.type->of->kind != CLT_VOID)
        clt_size(tree, function->entity.type->of);
    if (routine->closure)
        clt_open_scope(parser);
    clt_enter_function(parser, function);
    if (routine->closure)
        clt_bind_captures(parser, routine, parser->scope->parent);
    for (size_t i = 0; i < function->parameters.count; i++)
        clt_refuse_destructor(parser, function->parameters.items[i]->entity.type);
    clt_nodes statements = clt_read_prologue(parser);
    if (!routine->is_defaulted) {
        clt_expect(parser, "{");
        const clt_node *block = clt_read_block(parser);
        clt_check_labels(parser);
        if (routine->closure)
            clt_check_captures(parser, routine, block);
        for (size_t i = 0; i < block->count; i++)
            CLC_PUSH(tree->reader, statements, block->operands[i]);
    }
    if (tree->reader->error_count > earlier_errors)
        return;
    if (awaits_result(function))
        set_result(tree, clt_basic(CLT_VOID));
    function->body = clt_new_node(tree, CLT_BLOCK, NULL, statements.items, statements.count);
    function->entity.is_defined = true;
}

void clt_read_routine(clt_parser *parser, clt_routine *routine) {
    if (routine->is_read)
        return;
    clt_update_instance(parser, routine);
    if (!routine->body && !routine->is_defaulted)
        return;
    routine->is_read = true;
    describe(parser, routine);
    const clc_token *start = routine->is_defaulted ? routine->declared_at : routine->body;
    const bool is_elsewhere = routine->pattern || routine->is_library || routine->is_defaulted ||
                              (routine->owner && routine->owner->origin);
    const clc_place place = parser->tree->place;
    parser->tree->place = routine->needed_at;
    clt_replay(parser,
               (clt_passage){routine->scope, start, start, is_elsewhere ? routine->shown : NULL,
                             .routine = routine},
               read_body, routine);
    parser->tree->place = place;
}

/* ---- Kernels ---- */

void clt_want(clt_parser *parser, clt_routine *routine) {
    if (!routine->is_wanted)
        CLC_PUSH(parser->tree->reader, parser->cxx->wanted, routine);
    routine->is_wanted = true;
}

static void add_kernel(clt_parser *parser, clt_routine *routine, const char *host_name) {
    clt_tree *tree = parser->tree;
    clt_function *kernel = clt_function_of(parser, routine);
    if (kernel->entity.type->of->kind != CLT_VOID || routine->has_this)
        CLT_FAIL(tree, "the kernel '%s' must return void, and be no method", routine->shown);
    kernel->is_kernel = true;
    /* Its own name may be a keyword or a builtin of OpenCL C. */
    kernel->symbol = CLT_FORMAT(tree, "cuda%u_%s", kernel->entity.number, routine->name->text);
    for (size_t i = 0; i < kernel->host_names.count; i++)
        if (strcmp(kernel->host_names.items[i], host_name) == 0)
            return;
    CLC_PUSH(tree->reader, kernel->host_names, host_name);
    clt_want(parser, routine);
}

void clt_read_requested_instance(clt_parser *parser) {
    const uint64_t index = clt_read_number(parser)->integer;
    if (index >= parser->job->instances.count)
        CLT_FAIL(parser->tree, CLT_INSTANCE_WORD " is reserved");
    const char *name = parser->job->instances.items[index];
    clt_accept(parser, "&");
    const clt_path path = clt_read_path(parser, NULL);
    if (!path.symbol)
        clt_refuse_path(parser, &path, "is not declared");
    clt_expect(parser, ";");
    const clt_routines overloads = clt_overloads_of(parser, path.qualifier, path.name);
    clt_routine *found = NULL;
    bool has_template = false;
    for (size_t i = 0; i < overloads.count; i++) {
        clt_routine *routine = overloads.items[i];
        if (!routine->specifiers.is_kernel || (path.arguments_at && !routine->template))
            continue;
        has_template |= routine->template != NULL;
        if (routine->template)
            routine = clt_function_instance(parser, routine, path.arguments);
        if (routine && found && routine != found)
            CLT_FAIL(clt_blame(parser, path.token), "'%s' names more than one kernel", name);
        found = routine ? routine : found;
    }
    if (found)
        clt_update_instance(parser, found);
    else if (has_template)
        CLT_FAIL(clt_blame(parser, path.token),
                 "the arguments of '%s' do not fit the parameters of the kernel's template", name);
    if (!found || !found->body)
        CLT_FAIL(clt_blame(parser, path.token), "'%s' names no kernel that is defined", name);
    add_kernel(parser, found, name);
}

static bool is_overloaded_kernel(const clt_routine *kernel) {
    const clt_routines *overloads =
        &clt_find_in(kernel->home, kernel->name, CLT_IS_FUNCTION)->overloads;
    for (size_t i = 0; i < overloads->count; i++) {
        const clt_routine *other = overloads->items[i];
        if (other != kernel && other->specifiers.is_kernel && other->body && !other->template)
            return true;
    }
    return false;
}

static void want_callees(clt_parser *parser, const clt_node *node) {
    if (node && node->kind == CLT_CALL)
        clt_want(parser, node->function->routine);
    for (size_t i = 0; node && i < node->count; i++)
        want_callees(parser, node->operands[i]);
}

void clt_finish_cxx(clt_parser *parser) {
    clt_cxx *cxx = parser->cxx;
    for (size_t i = 0; i < cxx->defined.count; i++) {
        clt_routine *routine = cxx->defined.items[i];
        parser->tree->place = routine->place;
        if (routine->specifiers.is_kernel && !is_overloaded_kernel(routine)) {
            add_kernel(parser, routine,
                       routine->has_c_linkage ? routine->name->text : routine->shown);
        } else if (routine->specifiers.is_kernel) {
            clc_reader_remark(parser->tree->reader, routine->place, CLC_ADVICE,
                              "kernel '%s' is overloaded, so that name opens none of them",
                              routine->shown);
        } else if (parser->job->is_linked && routine->specifiers.space &&
                   linkage_of(routine) == CLT_EXTERNAL) {
            clt_function_of(parser, routine);
            clt_want(parser, routine);
        }
    }
    for (size_t i = 0; i < cxx->wanted.count; i++) {
        clt_read_routine(parser, cxx->wanted.items[i]);
        want_callees(parser, cxx->wanted.items[i]->function->body);
        if (i + 1 == cxx->wanted.count)
            clt_want_dispatched(parser);
    }
    if (!parser->tree->reader->error_count)
        clt_define_dispatchers(parser);
    for (size_t i = 0; i < cxx->wanted.count; i++)
        clt_check_relocations(parser, cxx->wanted.items[i]->function->body);
    parser->tree->function = NULL;
    parser->tree->complete_class = NULL;
}
