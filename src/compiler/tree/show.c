/* Types in messages and signatures. */
#include "compiler/tree/tree.h"

static const char *show_space(unsigned space) {
    switch (space) {
    case CLT_GLOBAL: return "__global ";
    case CLT_LOCAL: return "__local ";
    case CLT_CONSTANT: return "__constant ";
    case CLT_GENERIC: return "__generic ";
    default: return "";
    }
}

static const char *show_pointer(clt_tree *tree, const clt_type *type) {
    static const char *const signs[] = {"*", "&", "&&"};
    const char *constness = clt_qualifiers(type->of) & CLT_CONST ? "const " : "";
    if (tree->is_cuda && type->of->kind == CLT_POINTER)
        return CLT_FORMAT(tree, "%s%s%s", clt_show(tree, type->of), constness,
                          signs[type->reference]);
    return CLT_FORMAT(tree, "%s%s%s %s", tree->is_cuda ? "" : show_space(clt_space_of(type)),
                      constness, clt_show(tree, type->of), signs[type->reference]);
}

static const char *show_plain(clt_tree *tree, const clt_type *type) {
    const char *name = clt_plain_name(type);
    if (type->distinct)
        return type->distinct->name;
    if (tree->is_cuda && clt_is_unsigned(type->kind) && type->kind != CLT_BOOL)
        return CLT_FORMAT(tree, "unsigned %s", name + 1);
    return type->qualifiers & CLT_ATOMIC ? CLT_FORMAT(tree, "atomic_%s", name) : name;
}

const char *clt_show(clt_tree *tree, const clt_type *type) {
    switch (type->kind) {
    case CLT_VECTOR: return type->name;
    case CLT_POINTER: return show_pointer(tree, type);
    case CLT_ARRAY: return CLT_FORMAT(tree, "%s[%.0zu]", clt_show(tree, type->of), type->count);
    case CLT_RECORD: return type->record->shown;
    case CLT_FUNCTION: return "function";
    default: return show_plain(tree, type);
    }
}
