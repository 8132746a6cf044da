/* Vector literals, and the names of lanes. */
#include "compiler/parse/parser.h"

clt_node *clt_vector_literal(clt_parser *parser, const clt_type *type, clt_nodes parts, bool pad) {
    clt_tree *tree = parser->tree;
    type = clt_unqualify(tree, type);
    if (parts.count == 1 && !pad)
        return clt_cast(parser, parts.items[0], type);
    size_t total = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const size_t width = clt_lanes(parts.items[i]->type);
        parts.items[i] = clt_coerce(parser, parts.items[i], clt_vector(tree, clt_lane(type), width),
                                    "a vector literal");
        total += width;
    }
    if (total > type->count || (total < type->count && !pad))
        CLT_FAIL(tree, "%s takes %zu components, not %zu", clt_show(tree, type), type->count,
                 total);
    for (; total < type->count; total++) {
        clt_node *zero = clt_convert(tree, clt_integer(tree, CLT_INT, 0), type->of);
        CLC_PUSH(tree->reader, parts, zero);
    }
    return clt_new_node(tree, CLT_JOIN, type, parts.items, parts.count);
}

/* Returns how many lanes the selector names, or 0 if it is none. A vector of 3 halves like one of
 * 4. */
static size_t read_selector(const char *selector, size_t width, uint64_t *lanes) {
    if (clc_has_word("lo hi even odd", selector)) {
        const size_t half = (width + 1) / 2;
        for (uint64_t i = 0; i < half; i++)
            *lanes |= (*selector == 'l'   ? i
                       : *selector == 'h' ? half + i
                                          : 2 * i + (*selector == 'o'))
                      << 4 * i;
        return half;
    }
    const bool numbered = (*selector | 0x20) == 's';
    const char *names = numbered ? "0123456789abcdef" : strchr("rgba", *selector) ? "rgba" : "xyzw";
    size_t count = 0;
    for (const char *at = selector + numbered; *at; at++) {
        const char *found = strchr(names, numbered && *at >= 'A' && *at <= 'F' ? *at | 0x20 : *at);
        if (!found || (size_t)(found - names) >= width || count == CLT_MAX_LANES)
            return 0;
        *lanes |= (uint64_t)(found - names) << 4 * count++;
    }
    return count <= 4 || count == 8 || count == 16 ? count : 0;
}

clt_node *clt_select_lanes(clt_parser *parser, clt_node *vector, const char *selector) {
    uint64_t lanes = 0;
    const size_t count = read_selector(selector, vector->type->count, &lanes);
    if (!count)
        CLT_FAIL(parser->tree, "%s has no components '.%s'", clt_show(parser->tree, vector->type),
                 selector);
    return clt_swizzle(parser->tree, vector, lanes, count);
}
