/* Attributes and alignments, in the forms of GNU, C, C++ and CUDA. Those that are only hints are
 * passed over. */
#include "base/size.h"
#include "compiler/parse/cxx.h"

enum { MAX_ALIGNMENT = 1 << 16, DEFAULT_ALIGNMENT = 16 };

static size_t positive_constant(clt_parser *parser, const char *what, size_t most) {
    const uint64_t number = clt_read_integer_constant(parser, what)->integer;
    if (!number || number > most)
        CLT_FAIL(parser->tree, "%s must be from 1 to %zu", what, most);
    return number;
}

static size_t read_alignment(clt_parser *parser) {
    const size_t alignment = positive_constant(parser, "an alignment", MAX_ALIGNMENT);
    if (alignment & (alignment - 1))
        CLT_FAIL(parser->tree, "an alignment must be a power of two");
    return alignment;
}

static void align(clt_attributes *attributes, size_t alignment) {
    attributes->packing.least_alignment =
        clc_larger(attributes->packing.least_alignment, alignment);
}

/* Called after "(". */
static void read_arguments(clt_parser *parser, const char *name, clt_attributes *attributes) {
    if (strcmp(name, "aligned") == 0) {
        align(attributes, read_alignment(parser));
    } else if (strcmp(name, "ext_vector_type") == 0) {
        attributes->lanes = positive_constant(parser, "ext_vector_type", CLT_MAX_LANES);
    } else if (strcmp(name, "clcuda_resident_groups") == 0) {
        attributes->resident_groups = positive_constant(parser, "a number of groups", 64);
    } else if (strcmp(name, "opencl_unroll_hint") == 0) {
        attributes->unroll = positive_constant(parser, "an unroll count", INT32_MAX);
    } else if (strcmp(name, "intel_reqd_sub_group_size") == 0 && parser->job->is_for_driver &&
               !parser->job->wants_only_signatures) {
        attributes->required_sub_group = positive_constant(parser, "a sub-group size", 1 << 20);
    } else if (strcmp(name, "reqd_work_group_size") == 0) {
        for (int d = 0; d < 3; d++) {
            if (d)
                clt_expect(parser, ",");
            attributes->required_local[d] = positive_constant(parser, "a work-group size", 1 << 20);
        }
    } else {
        if (strcmp(name, "endian") == 0 && !clt_at(parser, "host") && !clt_at(parser, "device"))
            CLT_FAIL(parser->tree, "endian takes host or device");
        clt_skip_bracketed(parser);
        return;
    }
    clt_expect(parser, ")");
}

/* For the attribute that has just been read. Only two names need a space between them. */
static void keep_text(clt_parser *parser, const clc_token *first, clt_attributes *attributes) {
    clc_text text = {0};
    clc_text_format(&text, "%s%s", attributes->text ? attributes->text : "",
                    attributes->text ? " " : "");
    for (const clc_token *token = first; token < parser->next; token++) {
        const bool has_gap = token > first && clc_kind(token) == CLC_TOKEN_NAME &&
                             clc_kind(token - 1) == CLC_TOKEN_NAME;
        clc_text_format(&text, "%s%s", has_gap ? " " : "", clc_spelled(token));
    }
    clc_reader *reader = parser->tree->reader;
    attributes->text = clc_reader_need(reader, clc_text_finish(&text, &reader->arena));
}

static void read_attribute(clt_parser *parser, clt_attributes *attributes) {
    const clc_token *first = parser->next;
    const char *name = clc_spelled(clt_take(parser));
    if (clc_starts_with(name, "__") && strlen(name) > 4)
        name = CLT_FORMAT(parser->tree, "%.*s", (int)strlen(name) - 4, name + 2);
    /* These change what the program means. */
    if (clc_has_word("vector_size mode cleanup address_space alias", name))
        CLT_FAIL(parser->tree, "the attribute %s is not supported", name);
    attributes->packing.is_packed |= strcmp(name, "packed") == 0;
    attributes->is_overloadable |= strcmp(name, "overloadable") == 0;
    attributes->is_never_inlined |= strcmp(name, "noinline") == 0;
    if (clt_accept(parser, "("))
        read_arguments(parser, name, attributes);
    else if (strcmp(name, "aligned") == 0)
        align(attributes, DEFAULT_ALIGNMENT);
    else if (strcmp(name, "opencl_unroll_hint") == 0)
        attributes->unroll = CLT_UNROLL_FULLY;
    if (parser->job->keeps_attributes)
        keep_text(parser, first, attributes);
}

static void read_launch_bounds(clt_parser *parser, clt_attributes *attributes) {
    attributes->most_work_items = clt_read_integer_constant(parser, "a launch bound")->integer;
    if (clt_accept(parser, ","))
        attributes->resident_groups = clt_read_integer_constant(parser, "a launch bound")->integer;
    if (clt_accept(parser, ",")) /* of blocks in a cluster */
        clt_read_integer_constant(parser, "a launch bound");
}

/* Between the outer parentheses. */
static void read_inside(clt_parser *parser, const clc_token *keyword, clt_attributes *attributes) {
    if (clc_has_word("_Alignas alignas __align__", clc_spelled(keyword))) {
        align(attributes, clt_starts_type(parser, parser->next)
                              ? clt_alignment(parser->tree, clt_read_type_name(parser))
                              : read_alignment(parser));
    } else if (clc_is(keyword, "__launch_bounds__")) {
        read_launch_bounds(parser, attributes);
    } else if (clc_is(keyword, "__maxnreg__")) {
        clt_read_integer_constant(parser, "a number of registers");
    } else {
        clt_expect(parser, "(");
        do {
            if (clc_kind(parser->next) == CLC_TOKEN_NAME)
                read_attribute(parser, attributes);
        } while (clt_accept(parser, ","));
        clt_expect(parser, ")");
    }
}

static void skip_cxx_attribute(clt_parser *parser) {
    for (; !clt_at(parser, "]") && clc_kind(parser->next) != CLC_TOKEN_END; clt_take(parser))
        if (clc_has_word("aligned packed no_unique_address", clc_spelled(parser->next)))
            clt_refuse_cxx(parser, CLT_FORMAT(parser->tree, "[[%s]]", clc_spelled(parser->next)));
    clt_expect(parser, "]");
    clt_expect(parser, "]");
}

void clt_read_attributes(clt_parser *parser, clt_attributes *attributes) {
    while (clt_keyword_of(parser->next) == CLT_ATTRIBUTE_KEYWORD || clt_at_cxx_attribute(parser)) {
        const clc_token *keyword = clt_take(parser);
        if (clc_is(keyword, "[")) {
            skip_cxx_attribute(parser);
            continue;
        }
        clt_expect(parser, "(");
        if (parser->around.is_pattern) {
            clt_skip_bracketed(parser);
        } else {
            read_inside(parser, keyword, attributes);
            clt_expect(parser, ")");
        }
    }
}

const clt_type *clt_apply_lanes(clt_parser *parser, const clt_type *type,
                                clt_attributes *attributes) {
    const size_t lanes = attributes->lanes;
    if (!lanes)
        return type;
    attributes->lanes = 0;
    if (type->kind < CLT_CHAR || type->kind > CLT_DOUBLE || lanes == 1 || (lanes > 4 && lanes % 8))
        CLT_FAIL(parser->tree,
                 "ext_vector_type is supported for 2, 3, 4, 8 or 16 numbers, not for %zu of %s",
                 lanes, clt_show(parser->tree, type));
    return clt_qualify(parser->tree, clt_vector(parser->tree, type->kind, lanes), type->qualifiers);
}
