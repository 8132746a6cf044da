#include "stream/object.h"

#include <stdlib.h>
#include <string.h>

bool clc_object_is_text(clc_bytes object) {
    return !clc_starts_with(object.data, "\177ELF");
}

/* ---- PTX ---- */

static clcuda_status ptx_kernels(const char *text, clc_arena *arena, clc_strings *symbols) {
    static const char keyword[] = ".entry ";
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const char *at = line + strspn(line, " \t");
        if (clc_starts_with(at, ".visible ") || clc_starts_with(at, ".weak "))
            at = strchr(at, ' ') + 1;
        if (!clc_starts_with(at, keyword))
            continue;
        at += strlen(keyword);
        CLC_TRY(clc_strings_add(arena, symbols, clc_arena_copy(arena, at, strcspn(at, "( \n"))));
    }
    return CLCUDA_OK;
}

/* A struct is declared as ".b8 name[size] = {1, 0, ...};", without its trailing zeros. */
static bool ptx_variable(const char *text, const char *name, unsigned char *value,
                         size_t capacity) {
    const size_t length = strlen(name);
    const char *at = strstr(text, name);
    while (at && at[length] != '[')
        at = strstr(at + length, name);
    if (!at)
        return false;
    at += strcspn(at, "{;");
    for (size_t i = 0; i < capacity && (*at == '{' || *at == ','); i++) {
        char *end = NULL;
        value[i] = (unsigned char)strtoul(at + 1, &end, 10);
        at = end;
    }
    return true;
}

/* ---- ELF, 64 bits, little-endian. A field outside the object reads as 0. ---- */

enum {
    FILE_TYPE_AT = 0x10,
    RELOCATABLE_FILE = 1,
    SECTIONS_AT = 0x28,
    SECTION_COUNT_AT = 0x3c,
    SECTION_BYTES = 64,
    SECTION_TYPE = 4,
    SECTION_ADDRESS = 16,
    SECTION_OFFSET = 24,
    SECTION_SIZE = 32,
    SECTION_LINK = 40,
    ALL_SYMBOLS = 2,
    DYNAMIC_SYMBOLS = 11,
    SYMBOL_BYTES = 24,
    SYMBOL_SECTION = 6,
    SYMBOL_VALUE = 8,
    SYMBOL_SIZE = 16,
};

static size_t field(clc_bytes elf, size_t at, size_t bytes) {
    uint64_t value = 0;
    if (at <= elf.size && bytes <= elf.size - at)
        memcpy(&value, (const char *)elf.data + at, bytes);
    return value;
}

static size_t section(clc_bytes elf, size_t index) {
    return field(elf, SECTIONS_AT, 8) + index * SECTION_BYTES;
}

typedef struct {
    size_t next, end, names;
} symbol_table;

static symbol_table find_symbols(clc_bytes elf) {
    const size_t type =
        field(elf, FILE_TYPE_AT, 2) == RELOCATABLE_FILE ? ALL_SYMBOLS : DYNAMIC_SYMBOLS;
    for (size_t i = 0; i < field(elf, SECTION_COUNT_AT, 2); i++) {
        const size_t header = section(elf, i);
        const size_t start = field(elf, header + SECTION_OFFSET, 8);
        const size_t size = field(elf, header + SECTION_SIZE, 8);
        const size_t names = section(elf, field(elf, header + SECTION_LINK, 4));
        if (field(elf, header + SECTION_TYPE, 4) == type && size <= elf.size)
            return (symbol_table){start, start + size, field(elf, names + SECTION_OFFSET, 8)};
    }
    return (symbol_table){0};
}

static const char *symbol_name(clc_bytes elf, const symbol_table *table) {
    const size_t at = table->names + field(elf, table->next, 4);
    return at < elf.size ? (const char *)elf.data + at : "";
}

/* Each kernel has a descriptor, whose symbol is the kernel's with ".kd" after it. */
static clcuda_status elf_kernels(clc_bytes elf, clc_arena *arena, clc_strings *symbols) {
    for (symbol_table table = find_symbols(elf); table.next < table.end;
         table.next += SYMBOL_BYTES) {
        const char *name = symbol_name(elf, &table);
        const char *dot = strrchr(name, '.');
        if (dot && strcmp(dot, ".kd") == 0)
            CLC_TRY(
                clc_strings_add(arena, symbols, clc_arena_copy(arena, name, (size_t)(dot - name))));
    }
    return CLCUDA_OK;
}

static bool elf_variable(clc_bytes elf, const char *name, unsigned char *value, size_t capacity) {
    for (symbol_table table = find_symbols(elf); table.next < table.end;
         table.next += SYMBOL_BYTES) {
        if (strcmp(symbol_name(elf, &table), name) != 0)
            continue;
        const size_t home = section(elf, field(elf, table.next + SYMBOL_SECTION, 2));
        const size_t start = field(elf, home + SECTION_OFFSET, 8) +
                             field(elf, table.next + SYMBOL_VALUE, 8) -
                             field(elf, home + SECTION_ADDRESS, 8);
        for (size_t i = 0; i < capacity && i < field(elf, table.next + SYMBOL_SIZE, 8); i++)
            value[i] = (unsigned char)field(elf, start + i, 1);
        return true;
    }
    return false;
}

clcuda_status clc_object_kernels(clc_bytes object, clc_arena *arena, clc_strings *symbols) {
    return clc_object_is_text(object) ? ptx_kernels(object.data, arena, symbols)
                                      : elf_kernels(object, arena, symbols);
}

bool clc_object_variable(clc_bytes object, const char *name, void *value, size_t capacity) {
    memset(value, 0, capacity);
    return clc_object_is_text(object) ? ptx_variable(object.data, name, value, capacity)
                                      : elf_variable(object, name, value, capacity);
}
