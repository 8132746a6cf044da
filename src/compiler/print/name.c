/* The names that things have in what is printed. */
#include "compiler/print/printer.h"
#include "compiler/signature.h"

#include <stdlib.h>

/* There are many, and printf would take most of the printer's time. */
void clt_put_number(clt_printer *printer, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    clc_text_append(printer->out, digits + start, sizeof digits - start);
}

static bool is_ascii(const char *name) {
    while (clc_is_name_char(*name))
        name++;
    return !*name;
}

static void add_escaped(clc_text *out, const char *name) {
    clc_text_add(out, "x_");
    for (const char *at = name; *at; at++)
        clc_text_format(out, clc_is_name_char(*at) && *at != '_' ? "%c" : "_%02x",
                        (unsigned char)*at);
}

void clt_put_name(clt_printer *printer, const char *prefix, unsigned number, const char *name) {
    clt_put(printer, prefix);
    if (number)
        clt_put_number(printer, number);
    if (!is_ascii(name)) {
        add_escaped(printer->out, name);
    } else if (*name) {
        clt_put(printer, "_");
        clt_put(printer, name);
    }
}

void clt_put_variable(clt_printer *printer, const clt_variable *variable) {
    const clt_entity *entity = &variable->entity;
    if (variable->storage == CLT_IN_PROGRAM)
        clt_put_name(printer, "global", entity->number, entity->name);
    else if (*entity->name) /* CUDA C's passes bring those of several scopes into one */
        clt_put_name(printer, "u", printer->tree->is_cuda ? entity->number : 0, entity->name);
    else
        clt_put_name(printer, "value", entity->number, "");
}

static const char *unescaped(clc_arena *arena, const char *name) {
    clc_text text = {0};
    for (const char *at = name; *at; at++) {
        char letter = *at;
        if (letter == '_' && at[1] && at[2]) {
            letter = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        clc_text_append(&text, &letter, 1);
    }
    return clc_text_finish(&text, arena);
}

const char *clc_variable_of_translation(clc_arena *arena, const char *printed) {
    if (!clc_starts_with(printed, "global"))
        return "";
    const char *rest = printed + strlen("global");
    rest += strspn(rest, "0123456789");
    if (clc_starts_with(rest, "x_"))
        return unescaped(arena, rest + strlen("x_"));
    return *rest == '_' ? rest + 1 : "";
}

void clt_put_function(clt_printer *printer, const clt_function *function) {
    clt_put_name(printer, function->is_helper ? "helper" : "function", function->entity.number,
                 function->entity.name);
}

void clt_put_record(clt_printer *printer, const clt_record *record) {
    clt_put_name(printer, "record", record->number, record->tag);
}

void clt_put_member(clt_printer *printer, const clt_record *record, size_t index) {
    const clc_spelling *name = record->members.items[index].name;
    if (name)
        clt_put_name(printer, "u", 0, name->text);
    else
        clt_put_name(printer, "anonymous", (unsigned)index + 1, "");
}

const char *clt_cxx_entry(clt_tree *tree, const clt_function *kernel) {
    const char *name = clt_kernel_symbol(kernel);
    if (is_ascii(name))
        return CLT_FORMAT(tree, "%s_cl", name);
    clc_text text = {0};
    add_escaped(&text, name);
    clc_text_add(&text, "_clx");
    return clc_reader_need(tree->reader, clc_text_finish(&text, &tree->reader->arena));
}
