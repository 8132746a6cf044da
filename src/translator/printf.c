/* OpenCL's printf, as calls of CUDA's and HIP's, which know no vectors. */
#include "translator/translator.h"

/* CUDA's printf takes no more values than this. */
enum { MAX_VALUES = 32 };

typedef struct {
    clt_translator *t;
    const clt_code *calls; /* those that are finished */
    const char *format;
    clt_values values;
} printer;

static void finish_call(printer *p) {
    clt_translator *t = p->t;
    clc_text quoted = {0};
    clc_text_quote(&quoted, p->format, strlen(p->format));
    const char *format = clc_reader_need(t->reader, clc_text_finish(&quoted, &t->reader->arena));
    p->calls = CLT_CODE(t, p->values.count ? "$printf($, $); " : "$printf($$); ", p->calls,
                        clt_leaf(t, format), clt_list(t, p->values.items, p->values.count));
    p->format = "";
    p->values = (clt_values){0};
}

/* The type that a conversion prints its value as. */
static const char *printed_type(char letter, const char *length) {
    const bool is_signed = letter == 'd' || letter == 'i' || letter == 'c';
    if (letter == 's' || letter == 'p')
        return letter == 's' ? "(const char *)" : "(const void *)";
    if (strchr("fFeEgGaA", letter))
        return "(double)";
    if (clc_starts_with(length, "hh"))
        return is_signed ? "(int)(schar)" : "(uint)(uchar)";
    if (*length == 'h' && length[1] != 'l')
        return is_signed ? "(int)(short)" : "(uint)(ushort)";
    return *length == 'l' || *length == 'z' ? "(ulong)" : "(uint)";
}

/* `start` is at a "%". Returns what follows its conversion. */
static const char *add_conversion(printer *p, const char *start, const clt_value *arg,
                                  size_t index) {
    clt_translator *t = p->t;
    const int flags = (int)strspn(start + 1, "-+ #0123456789.") + 1;
    const char *length = start + flags;
    size_t lanes = *length != 'v';
    if (!lanes)
        for (length++; clc_is_digit(*length) && lanes < CLT_MAX_LANES; length++)
            lanes = lanes * 10 + (size_t)(*length - '0');
    const char *letter = length + strspn(length, "hlz");
    const int shown = (int)(letter - start) + (*letter != '\0');
    if (!*letter || !strchr("diouxXfFeEgGaAcsp", *letter))
        CLT_FAIL(t, "printf has no conversion '%.*s'", shown, start);
    if (!arg)
        CLT_FAIL(t, "printf has no argument for '%.*s'", shown, start);
    const clt_kind kind = clt_lane(arg->type);
    if (lanes != clt_lanes(arg->type) ||
        (strchr("sp", *letter) ? kind != CLT_POINTER : !clt_is_arithmetic(kind)))
        CLT_FAIL(t, "printf's '%.*s' does not print %s", shown, start, clt_show(t, arg->type));
    const char *cast = printed_type(*letter, length);
    for (size_t lane = 0; lane < lanes; lane++) {
        if (p->values.count == MAX_VALUES)
            finish_call(p);
        p->format = CLT_FORMAT(t, "%s%s%.*s%s%c", p->format, lane ? "," : "", flags, start,
                               strcmp(cast, "(ulong)") == 0 ? "ll" : "", *letter);
        const clt_value value = {
            .code = CLT_LEAF(t, lanes > 1 ? "%sa%zu.s[%zu]" : "%sa%zu", cast, index, lane)};
        CLC_PUSH(t->reader, p->values, value);
    }
    return letter + 1;
}

clt_value clt_call_printf(clt_translator *t, clt_values args) {
    if (!args.count || !args.items->string)
        CLT_FAIL(
            t, "the format of printf must be a string literal, or a constant that one initialises");
    const clt_values values = {args.items + 1, args.count - 1};
    printer p = {t, clt_leaf(t, ""), "", {0}};
    size_t used = 0;
    for (const char *at = args.items->string; *at;) {
        size_t plain = strcspn(at, "%");
        while (at[plain] && at[plain + 1] == '%')
            plain += 2 + strcspn(at + plain + 2, "%");
        p.format = CLT_FORMAT(t, "%s%.*s", p.format, (int)plain, at);
        at += plain;
        if (*at) {
            at = add_conversion(&p, at, used < values.count ? &values.items[used] : NULL, used);
            used++;
        }
    }
    finish_call(&p);
    return clt_call_helper(t, "printf", clt_basic(CLT_INT), values.items, values.count,
                           CLT_CODE(t, "$return 0;", p.calls), false);
}
