/* Vector literals, swizzles, and operations lane by lane. */
#include "translator/translator.h"

static const clt_code *lane_of_parameter(clt_translator *t, size_t index, const clt_type *type,
                                         size_t lane) {
    if (type->kind == CLT_VECTOR)
        return CLT_LEAF(t, "a%zu.s[%zu]", index, lane);
    if (type->kind == CLT_POINTER && type->of->kind == CLT_VECTOR)
        return CLT_LEAF(t, "&a%zu->s[%zu]", index, lane);
    return CLT_LEAF(t, "a%zu", index);
}

static const clt_code *braced(clt_translator *t, const clt_type *type, const clt_value *lanes) {
    return CLT_CODE(t, "${{$}}", clt_type_code(t, type), clt_list(t, lanes, type->count));
}

static clt_value call_returning(clt_translator *t, const char *hint, const clt_type *type,
                                const clt_value *args, size_t count, const clt_value *lanes,
                                bool pure) {
    return clt_call_helper(t, hint, type, args, count,
                           CLT_CODE(t, "return $;", braced(t, type, lanes)), pure);
}

/* Vector code repeats a few operations many times, so each is spelled out only once. */
static clc_spelling *operation_key(clt_translator *t, const clt_type *result, const clt_value *args,
                                   size_t count, const char *pattern) {
    const char *key = CLT_FORMAT(t, "%s %d %zu", pattern, clt_lane(result), result->count);
    for (size_t i = 0; i < count; i++)
        key = CLT_FORMAT(t, "%s,%s", key, clt_spell(t, args[i].type));
    return clc_intern(t->reader, CLC_TOKEN_OTHER, key, strlen(key));
}

clt_value clt_lanewise(clt_translator *t, const char *hint, const clt_type *result,
                       const clt_value *args, size_t count, const char *pattern, bool pure) {
    const clt_code **parts = CLC_NEW_ARRAY(t->reader, const clt_code *, count);
    bool is_static = pure;
    for (size_t i = 0; i < count; i++) {
        parts[i] = args[i].code;
        is_static &= args[i].is_static;
    }
    if (result->kind != CLT_VECTOR)
        return clt_rvalue(result, clt_compose(t, pattern, parts), is_static);
    clc_spelling *key = operation_key(t, result, args, count, pattern);
    if (!key->helper) {
        clt_value lanes[CLT_MAX_LANES] = {0};
        for (size_t lane = 0; lane < result->count; lane++) {
            for (size_t i = 0; i < count; i++)
                parts[i] = lane_of_parameter(t, i, args[i].type, lane);
            lanes[lane].code =
                CLT_CODE(t, "($)($)", clt_type_code(t, result->of), clt_compose(t, pattern, parts));
        }
        key->helper = call_returning(t, hint, result, args, count, lanes, pure).code->parts[0];
    }
    return clt_rvalue(result, CLT_CODE(t, "$($)", key->helper, clt_list(t, args, count)),
                      is_static);
}

/* With `pad`, as in braces, missing lanes are zero. Without it, a lone scalar fills all lanes. */
clt_value clt_vector_literal(clt_translator *t, const clt_type *type, clt_values parts, bool pad) {
    type = clt_unqualify(t, type);
    if (parts.count == 1 && !pad)
        return clt_parenthesise(t, clt_cast(t, parts.items[0], type));
    size_t total = 0;
    bool is_static = true;
    for (size_t i = 0; i < parts.count; i++) {
        clt_value *part = &parts.items[i];
        const size_t width = clt_lanes(part->type);
        *part = clt_convert(t, *part, clt_vector(t, clt_lane(type), width), "a vector literal");
        is_static &= part->is_static;
        total += width;
    }
    if (total > type->count || (total < type->count && !pad))
        CLT_FAIL(t, "%s takes %zu components, not %zu", clt_show(t, type), type->count, total);
    const bool all_scalars = total == parts.count;
    clt_value lanes[CLT_MAX_LANES] = {0};
    size_t filled = 0;
    for (size_t i = 0; i < parts.count; i++)
        for (size_t lane = 0; lane < clt_lanes(parts.items[i].type); lane++)
            lanes[filled++].code = all_scalars ? parts.items[i].code
                                               : lane_of_parameter(t, i, parts.items[i].type, lane);
    while (filled < type->count)
        lanes[filled++].code = clt_leaf(t, "0");
    return all_scalars ? clt_rvalue(type, braced(t, type, lanes), is_static)
                       : call_returning(t, "join", type, parts.items, parts.count, lanes, true);
}

clt_value clt_swizzle_of(clt_translator *t, clt_value whole, const unsigned char *lanes,
                         size_t count) {
    if (count == 1) {
        clt_value lane = clt_lane_of(t, whole, CLT_LEAF(t, "%d", lanes[0]));
        lane.is_static = whole.is_static;
        return lane;
    }
    const clt_type *type = clt_vector(t, clt_lane(whole.type), count);
    const clt_value source = clt_read(t, whole);
    clt_value picked[CLT_MAX_LANES] = {0};
    for (size_t i = 0; i < count; i++)
        picked[i].code = lane_of_parameter(t, 0, source.type, lanes[i]);
    clt_value result = call_returning(t, "swizzle", type, &source, 1, picked, true);
    if (!whole.is_lvalue)
        return result;
    result.is_lvalue = true;
    result.type = clt_qualify(t, type, whole.type->qualifiers);
    clt_swizzle *swizzle = CLC_NEW(t->reader, clt_swizzle);
    swizzle->whole = whole;
    memcpy(swizzle->lanes, lanes, count);
    result.swizzle = swizzle;
    return result;
}

/* Returns how many lanes the selector names, or 0 if it is none. A vector of 3 halves like one of
 * 4. */
static size_t read_selector(const char *selector, size_t width, unsigned char *lanes) {
    if (clc_has_word("lo hi even odd", selector)) {
        const size_t half = (width + 1) / 2;
        for (size_t i = 0; i < half; i++)
            lanes[i] = (unsigned char)(*selector == 'l'   ? i
                                       : *selector == 'h' ? half + i
                                                          : 2 * i + (*selector == 'o'));
        return half;
    }
    const bool numbered = (*selector | 0x20) == 's';
    const char *names = numbered ? "0123456789abcdef" : strchr("rgba", *selector) ? "rgba" : "xyzw";
    size_t count = 0;
    for (const char *c = selector + numbered; *c; c++) {
        const char *found = strchr(names, numbered && *c >= 'A' && *c <= 'F' ? *c | 0x20 : *c);
        if (!found || (size_t)(found - names) >= width || count == CLT_MAX_LANES)
            return 0;
        lanes[count++] = (unsigned char)(found - names);
    }
    return count <= 4 || count == 8 || count == 16 ? count : 0;
}

clt_value clt_select_lanes(clt_translator *t, clt_value vector, const char *selector) {
    unsigned char lanes[CLT_MAX_LANES];
    const size_t count = read_selector(selector, vector.type->count, lanes);
    if (!count)
        CLT_FAIL(t, "%s has no components '.%s'", clt_show(t, vector.type), selector);
    if (!vector.swizzle)
        return clt_swizzle_of(t, vector, lanes, count);
    for (size_t i = 0; i < count; i++) {
        if (lanes[i] >= vector.type->count) /* the spare lane of a swizzle of 3 is nowhere */
            return clt_select_lanes(t, clt_read(t, vector), selector);
        lanes[i] = vector.swizzle->lanes[lanes[i]];
    }
    return clt_swizzle_of(t, vector.swizzle->whole, lanes, count);
}

const clt_code *clt_store_lanes(clt_translator *t, clt_value target, clt_value value) {
    const unsigned char *lanes = target.swizzle->lanes;
    const clt_value args[] = {clt_unary(t, '&', target.swizzle->whole), value};
    const clt_value whole = clt_unary(t, '*', clt_helper_parameter(t, 0, args[0].type));
    clt_value stores[CLT_MAX_LANES] = {0};
    for (size_t i = 0; i < target.type->count; i++) {
        if (memchr(lanes, lanes[i], i))
            CLT_FAIL(t, "a component is assigned to twice");
        stores[i].code =
            clt_store(t, clt_swizzle_of(t, whole, &lanes[i], 1),
                      clt_rvalue(value.type->of, lane_of_parameter(t, 1, value.type, i), false));
    }
    const clt_code *body = CLT_CODE(t, "$; return a1;", clt_list(t, stores, target.type->count));
    return clt_call_helper(t, "store", value.type, args, 2, body, false).code;
}
