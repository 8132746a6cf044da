/* The pragmas that change what a program computes, and those that unroll loops. */
#include "compiler/parse/parser.h"

/* Has the parser read the words after the first, until leave_words. */
static void enter_words(clt_parser *parser, const clc_tokens *words) {
    const clc_tokens *input = &parser->job->input->tokens;
    clc_token *copy = CLC_NEW_ARRAY(parser->tree->reader, clc_token, words->count + 1);
    memcpy(copy, words->items, words->count * sizeof *copy);
    copy[words->count] = input->items[input->count - 1];
    copy[words->count].place = copy[words->count - 1].place;
    parser->resume = parser->next;
    parser->next = copy + 1;
}

static void leave_words(clt_parser *parser) {
    parser->next = parser->resume;
    parser->resume = NULL;
}

static size_t read_unroll(clt_parser *parser, const clc_tokens *words) {
    if (words->count == 1)
        return clc_is(words->items, "unroll") ? CLT_UNROLL_FULLY : 1;
    enter_words(parser, words);
    const uint64_t number = clt_read_integer_constant(parser, "an unroll count")->integer;
    leave_words(parser);
    return number && number <= INT32_MAX ? number : 1;
}

static void read_pack_word(clt_parser *parser) {
    clt_tree *tree = parser->tree;
    if (clt_accept(parser, "push")) {
        if (parser->saved_packs.count == CLC_MAX_NESTING)
            clc_reader_fail(tree->reader, tree->place, CLCUDA_ERROR_LIMIT,
                            "#pragma pack nests deeper than the limit of %d", CLC_MAX_NESTING);
        parser->saved_packs.items[parser->saved_packs.count++] = parser->pack;
    } else if (clt_accept(parser, "pop")) {
        if (parser->saved_packs.count)
            parser->pack = parser->saved_packs.items[--parser->saved_packs.count];
        else
            CLT_WARN(tree, "#pragma pack has nothing to pop");
    } else if (clc_kind(parser->next) == CLC_TOKEN_NAME) {
        CLT_FAIL(clt_blame(parser, parser->next), "#pragma pack with a name is not supported");
    } else {
        const uint64_t number = clt_read_integer_constant(parser, "a packing")->integer;
        if (number > 16 || (number & (number - 1)))
            CLT_WARN(tree, "#pragma pack takes 1, 2, 4, 8 or 16, so this one is ignored");
        else
            parser->pack = number;
    }
}

static void read_pack(clt_parser *parser, const clc_pragma *pragma) {
    enter_words(parser, &pragma->words);
    clt_expect(parser, "(");
    if (clt_at(parser, ")"))
        parser->pack = 0;
    else
        do
            read_pack_word(parser);
        while (clt_accept(parser, ","));
    clt_expect(parser, ")");
    leave_words(parser);
    const struct clt_pack_change change = {parser->job->input->tokens.items + pragma->before,
                                           parser->pack};
    CLC_PUSH(parser->tree->reader, parser->pack_changes, change);
}

/* C++ comes back to bodies that it has passed, so these are searched for. */
static size_t unroll_before(clt_parser *parser, size_t index) {
    const clc_preprocessed *input = parser->job->input;
    size_t low = 0;
    for (size_t high = input->pragmas.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (input->pragmas.items[middle].before < index)
            low = middle + 1;
        else
            high = middle;
    }
    size_t unroll = 0;
    for (; low < input->pragmas.count && input->pragmas.items[low].before == index; low++) {
        const clc_tokens *words = &input->pragmas.items[low].words;
        if (clc_has_word("unroll nounroll", clc_spelled(words->items)))
            unroll = read_unroll(parser, words);
    }
    return unroll;
}

size_t clt_obey_pragmas(clt_parser *parser) {
    if (parser->resume)
        return 0;
    const clc_preprocessed *input = parser->job->input;
    const size_t index = (size_t)(parser->next - input->tokens.items);
    while (parser->next_pragma < input->pragmas.count &&
           input->pragmas.items[parser->next_pragma].before <= index) {
        const clc_pragma *pragma = &input->pragmas.items[parser->next_pragma++];
        const clc_token *words = pragma->words.items;
        const size_t count = pragma->words.count;
        if (clc_is(words, "pack"))
            read_pack(parser, pragma);
        else if (count == 3 && clc_is(&words[1], "FP_CONTRACT") && clc_is(&words[2], "OFF"))
            parser->tree->forbids_contraction = true;
        else if (count == 5 && clc_has_word("cl_khr_fp16 all", clc_spelled(&words[2])))
            parser->has_half |= clc_is(&words[4], "enable");
    }
    return unroll_before(parser, index);
}

size_t clt_packing_here(clt_parser *parser) {
    clt_obey_pragmas(parser);
    size_t count = parser->pack_changes.count;
    while (count && !parser->resume && parser->pack_changes.items[count - 1].before > parser->next)
        count--;
    return count ? parser->pack_changes.items[count - 1].pack : 0;
}

void clt_require_half(clt_parser *parser) {
    if (parser->has_half)
        return;
    parser->has_half = true; /* one error is enough */
    CLT_FAIL(parser->tree, "computing with half needs '#pragma OPENCL EXTENSION cl_khr_fp16 : "
                           "enable'; without it, use vload_half and vstore_half");
}
