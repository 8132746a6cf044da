#include "translator/translator.h"

const clt_code *clt_leaf(clt_translator *t, const char *text) {
    clt_code *code = CLC_NEW(t->reader, clt_code);
    *code = (clt_code){.text = text, .bytes = strlen(text)};
    return code;
}

static void check_size(clt_translator *t, size_t bytes) {
    if (bytes > CLC_MAX_TRANSLATION_BYTES)
        clc_reader_fail(t->reader, t->last, CLCUDA_ERROR_LIMIT,
                        "the translation passes the limit of %d bytes", CLC_MAX_TRANSLATION_BYTES);
}

const clt_code *clt_compose(clt_translator *t, const char *pattern, const clt_code *const *parts) {
    size_t count = 0;
    for (const char *c = pattern; *c; c++)
        count += *c == '$';
    clt_code *code = CLC_NEW(t->reader, clt_code);
    code->text = pattern;
    code->bytes = strlen(pattern);
    code->parts = CLC_NEW_ARRAY(t->reader, const clt_code *, count);
    for (size_t i = 0; i < count; i++) {
        code->parts[i] = parts[i];
        code->bytes += parts[i]->bytes;
        if (parts[i]->depth >= code->depth)
            code->depth = parts[i]->depth + 1;
    }
    if (code->depth > CLC_MAX_EXPRESSION_DEPTH)
        clc_reader_fail(t->reader, t->last, CLCUDA_ERROR_LIMIT,
                        "an expression chains more operations than the limit of %d",
                        CLC_MAX_EXPRESSION_DEPTH);
    check_size(t, code->bytes);
    return code;
}

clt_value clt_parenthesise(clt_translator *t, clt_value value) {
    if (value.code->parts)
        value.code = CLT_CODE(t, "($)", value.code);
    return value;
}

const char *clt_identifier(clt_translator *t, const char *prefix, const char *name) {
    const char *end = name;
    while (clc_is_name_char(*end))
        end++;
    if (!*end)
        return CLT_FORMAT(t, "%s_%s", prefix, name);
    clc_text text = {0};
    clc_text_format(&text, "%sx_", prefix);
    for (const char *c = name; *c; c++)
        clc_text_format(&text, clc_is_name_char(*c) && *c != '_' ? "%c" : "_%02x",
                        (unsigned char)*c);
    return clc_reader_need(t->reader, clc_text_finish(&text, &t->reader->arena));
}

const char *clt_unique_identifier(clt_translator *t, char prefix, const char *name) {
    return clt_identifier(t, CLT_FORMAT(t, "%c%u", prefix, ++t->names_made), name);
}

const clt_code *clt_type_code(clt_translator *t, const clt_type *type) {
    return clt_leaf(t, clt_spell(t, type));
}

/* By halves, so that a long list is a shallow tree. */
const clt_code *clt_list(clt_translator *t, const clt_value *values, size_t count) {
    if (count <= 1)
        return count ? values->code : clt_leaf(t, "");
    return CLT_CODE(t, "$, $", clt_list(t, values, count / 2),
                    clt_list(t, values + count / 2, count - count / 2));
}

static void write_parts(clc_text *out, const clt_code *code) {
    const char *text = code->text;
    const clt_code **part = code->parts;
    for (const char *mark; part && (mark = strchr(text, '$')) != NULL; text = mark + 1) {
        clc_text_append(out, text, (size_t)(mark - text));
        write_parts(out, *part++);
    }
    clc_text_add(out, text);
}

void clt_write(clt_translator *t, clc_text *out, const clt_code *code) {
    check_size(t, t->bytes_written += code->bytes);
    write_parts(out, code);
}

clt_value clt_helper_parameter(clt_translator *t, size_t index, const clt_type *type) {
    return clt_lvalue(type, CLT_LEAF(t, "a%zu", index));
}

clt_value clt_call_helper(clt_translator *t, const char *hint, const clt_type *result,
                          const clt_value *args, size_t count, const clt_code *body, bool pure) {
    clc_text *text = &t->scratch;
    text->length = 0;
    clc_text_format(text, "%s %s", pure ? "constexpr" : "inline", clt_spell(t, result));
    const size_t head = text->length;
    clc_text_add(text, "(");
    bool is_static = pure;
    for (size_t i = 0; i < count; i++) {
        clc_text_format(text, "%s%s a%zu", i ? ", " : "", clt_spell(t, args[i].type), i);
        is_static &= args[i].is_static;
    }
    clc_text_add(text, ") {\n    ");
    write_parts(text, body);
    clc_text_add(text, "\n}\n");
    clc_reader_need(t->reader, text->failed ? NULL : text->data);

    clc_spelling *definition = clc_intern(t->reader, CLC_TOKEN_OTHER, text->data, text->length);
    if (!definition->helper) {
        definition->helper = CLT_LEAF(t, "h%u_%s", ++t->names_made, hint);
        clc_text_format(&t->helpers, "static __device__ %.*s %s%s", (int)head, definition->text,
                        definition->helper->text, definition->text + head);
    }
    return clt_rvalue(result, CLT_CODE(t, "$($)", definition->helper, clt_list(t, args, count)),
                      is_static);
}
