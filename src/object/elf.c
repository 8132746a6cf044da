#include "object/elf.h"

#include <string.h>

/* Where the fields are: of the file, of a section's header, and of a symbol. */
enum {
    FILE_TYPE = 0x10,
    FILE_MACHINE = 0x12,
    FILE_SEGMENTS = 0x20,
    FILE_SECTIONS = 0x28,
    FILE_SEGMENT_COUNT = 0x38,
    FILE_SECTION_COUNT = 0x3c,
    FILE_SECTION_NAMES = 0x3e,
    SECTION_TYPE = 4,
    SECTION_ADDRESS = 16,
    SECTION_OFFSET = 24,
    SECTION_SIZE = 32,
    SECTION_LINK = 40,
    SYMBOL_INFO = 4,
    SYMBOL_OTHER = 5,
    SYMBOL_SECTION = 6,
    SYMBOL_VALUE = 8,
    SYMBOL_SIZE = 16,
};

enum { FILE_BYTES = 64, SEGMENT_BYTES = 56, SECTION_BYTES = 64, SYMBOL_BYTES = 24 };
enum { SHARED_FILE = 3 };
/* A vendor's own types of section may take no room either. */
enum { ALL_SYMBOLS = 2, TAKES_NO_ROOM = 8, DYNAMIC_SYMBOLS = 11, FIRST_OF_VENDORS = 0x70000000 };

clc_bytes clc_bytes_at(clc_bytes bytes, uint64_t at, uint64_t size) {
    if (at > bytes.size || size > bytes.size - at)
        return (clc_bytes){"", 0};
    return (clc_bytes){(const char *)bytes.data + at, size};
}

uint64_t clc_number_at(clc_bytes bytes, uint64_t at, size_t size) {
    const clc_bytes part = clc_bytes_at(bytes, at, size);
    uint64_t value = 0;
    memcpy(&value, part.data, part.size);
    return value;
}

static const char *string_at(clc_bytes strings, uint64_t at) {
    const char *start = at < strings.size ? (const char *)strings.data + at : NULL;
    return start && memchr(start, '\0', strings.size - at) ? start : "";
}

unsigned clc_elf_machine(clc_bytes elf) {
    return (unsigned)clc_number_at(elf, FILE_MACHINE, 2);
}

size_t clc_elf_section_count(clc_bytes elf) {
    return clc_number_at(elf, FILE_SECTION_COUNT, 2);
}

static clc_bytes header_of(clc_bytes elf, size_t index) {
    return clc_bytes_at(elf, clc_number_at(elf, FILE_SECTIONS, 8) + index * SECTION_BYTES,
                        SECTION_BYTES);
}

static clc_bytes contents_of(clc_bytes elf, clc_bytes header) {
    const bool is_empty = clc_number_at(header, SECTION_TYPE, 4) == TAKES_NO_ROOM;
    return clc_bytes_at(elf, clc_number_at(header, SECTION_OFFSET, 8),
                        is_empty ? 0 : clc_number_at(header, SECTION_SIZE, 8));
}

static void extend(uint64_t *extent, uint64_t start, uint64_t size) {
    const uint64_t end = start + size < start ? UINT64_MAX : start + size;
    *extent = end > *extent ? end : *extent;
}

uint64_t clc_elf_extent(clc_bytes elf) {
    uint64_t extent = FILE_BYTES;
    extend(&extent, clc_number_at(elf, FILE_SEGMENTS, 8),
           clc_number_at(elf, FILE_SEGMENT_COUNT, 2) * SEGMENT_BYTES);
    extend(&extent, clc_number_at(elf, FILE_SECTIONS, 8),
           clc_elf_section_count(elf) * SECTION_BYTES);
    for (size_t i = 0; i < clc_elf_section_count(elf); i++) {
        const clc_bytes header = header_of(elf, i);
        const uint64_t type = clc_number_at(header, SECTION_TYPE, 4);
        if (type != TAKES_NO_ROOM && type < FIRST_OF_VENDORS)
            extend(&extent, clc_number_at(header, SECTION_OFFSET, 8),
                   clc_number_at(header, SECTION_SIZE, 8));
    }
    return extent;
}

clc_elf_section clc_elf_section_at(clc_bytes elf, size_t index) {
    const clc_bytes header = header_of(elf, index);
    const clc_bytes names =
        contents_of(elf, header_of(elf, clc_number_at(elf, FILE_SECTION_NAMES, 2)));
    return (clc_elf_section){
        string_at(names, clc_number_at(header, 0, 4)), clc_number_at(header, SECTION_TYPE, 4),
        clc_number_at(header, SECTION_ADDRESS, 8),     clc_number_at(header, SECTION_SIZE, 8),
        clc_number_at(header, SECTION_LINK, 4),        contents_of(elf, header)};
}

clc_elf_section clc_elf_find_section(clc_bytes elf, const char *prefix, const char *name) {
    for (size_t i = 0; i < clc_elf_section_count(elf); i++) {
        const clc_elf_section section = clc_elf_section_at(elf, i);
        if (clc_starts_with(section.name, prefix) &&
            strcmp(section.name + strlen(prefix), name) == 0)
            return section;
    }
    return (clc_elf_section){"", .contents = {"", 0}};
}

clc_elf_symbols clc_elf_symbols_of(clc_bytes elf) {
    const uint64_t type =
        clc_number_at(elf, FILE_TYPE, 2) == SHARED_FILE ? DYNAMIC_SYMBOLS : ALL_SYMBOLS;
    for (size_t i = 0; i < clc_elf_section_count(elf); i++) {
        const clc_elf_section section = clc_elf_section_at(elf, i);
        if (section.type == type)
            return (clc_elf_symbols){section.contents,
                                     clc_elf_section_at(elf, section.link).contents,
                                     section.contents.size / SYMBOL_BYTES};
    }
    return (clc_elf_symbols){0};
}

clc_elf_symbol clc_elf_symbol_at(const clc_elf_symbols *table, size_t index) {
    const clc_bytes entry = clc_bytes_at(table->entries, index * SYMBOL_BYTES, SYMBOL_BYTES);
    return (clc_elf_symbol){string_at(table->names, clc_number_at(entry, 0, 4)),
                            clc_number_at(entry, SYMBOL_INFO, 1) & 0xf,
                            (unsigned)clc_number_at(entry, SYMBOL_OTHER, 1),
                            (unsigned)clc_number_at(entry, SYMBOL_SECTION, 2),
                            clc_number_at(entry, SYMBOL_VALUE, 8),
                            clc_number_at(entry, SYMBOL_SIZE, 8)};
}
