/* ELF of 64 bits, little-endian. What lies outside the file reads as 0, "" or empty. */
#ifndef CLC_ELF_H
#define CLC_ELF_H

#include "backend.h"

enum { CLC_ELF_CUDA = 190, CLC_ELF_AMDGPU = 224 };
enum { CLC_ELF_NOTES = 7 };                        /* a section's type */
enum { CLC_ELF_OBJECT = 1, CLC_ELF_FUNCTION = 2 }; /* a symbol's */

/* A little-endian number of up to 8 bytes. */
uint64_t clc_number_at(clc_bytes bytes, uint64_t at, size_t size);
clc_bytes clc_bytes_at(clc_bytes bytes, uint64_t at, uint64_t size);

unsigned clc_elf_machine(clc_bytes elf);
/* The size that its tables imply. */
uint64_t clc_elf_extent(clc_bytes elf);

typedef struct clc_elf_section {
    const char *name;
    uint64_t type, address, size, link;
    clc_bytes contents; /* empty for one that takes no room in the file */
} clc_elf_section;

size_t clc_elf_section_count(clc_bytes elf);
clc_elf_section clc_elf_section_at(clc_bytes elf, size_t index);
/* The one whose name is both parts together. */
clc_elf_section clc_elf_find_section(clc_bytes elf, const char *prefix, const char *name);

typedef struct clc_elf_symbol {
    const char *name;
    unsigned type, other, section; /* section 0: it is only declared */
    uint64_t value, size;
} clc_elf_symbol;

/* Those that a loader can see. */
typedef struct clc_elf_symbols {
    clc_bytes entries, names;
    size_t count;
} clc_elf_symbols;

clc_elf_symbols clc_elf_symbols_of(clc_bytes elf);
clc_elf_symbol clc_elf_symbol_at(const clc_elf_symbols *table, size_t index);

#endif
