/* An instruction, as parsed from text such as "v_add_f32_e64 v0, -|v1|, 1.0 clamp": a name, the
 * operands with the result first, and modifiers.
 *
 * To add an instruction, find it in AMD's reference guide for the instruction set, and write one
 * line beside its like:
 *
 *   scalar.c           s_ arithmetic
 *   vector_integer.c   v_ arithmetic on bits and integers
 *   vector_real.c      v_ arithmetic on floating point, and conversions
 *   lanes.c            moves between lanes, and between registers by index
 *   flow.c             branches, barriers, modes, and what only matters to timing
 *
 * The names of comparisons (compare.c) and memory accesses (memory_names.c) are made of words, and
 * those files have a line for each word. decode.c has the second names of the same instructions,
 * and syntax.c the operands and modifiers. */
#ifndef INSTRUCTION_H
#define INSTRUCTION_H

#include "number.h"
#include "wave.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { WORD_BYTES = 4, MOST_SOURCES = 3, MOST_OPERANDS = MOST_SOURCES + 2, MOST_TEXT = 256 };

typedef enum operand_kind {
    ABSENT, /* reads as zero, and drops what is written */
    SCALAR_REGISTER,
    VECTOR_REGISTER,
    ACCUMULATOR,
    CONDITION_CODE,
    INTEGER,
    LITERAL, /* 32 bits that follow the instruction */
    REAL,
    SYMBOLIC /* such as "hwreg(...)", which is simpler to read from the encoding */
} operand_kind;

/* Some bits of a register. No bits means all of them. */
typedef struct part {
    unsigned first_bit, bits;
} part;

#define LOW_HALF ((part){0, 16})
#define HIGH_HALF ((part){16, 16})

/* What becomes of the bits of a result's register beyond its part. */
typedef enum remainder_rule { ZEROED, SIGN_EXTENDED, PRESERVED } remainder_rule;

typedef struct operand {
    operand_kind kind;
    unsigned index, count; /* of registers */
    uint64_t integer;
    double real;
    bool is_negated, is_absolute;
    part part;
    remainder_rule remainder;
} operand;

typedef enum modifier {
    OFFSET = 1 << 0,
    CACHE_POLICY = 1 << 1,
    HALVES = 1 << 2,  /* op_sel */
    PACKING = 1 << 3, /* op_sel_hi, neg_lo, neg_hi */
    PARTS = 1 << 4,   /* "sub-dword addressing", SDWA */
    CLAMP = 1 << 5,
    SCALE = 1 << 6,
    OTHER_LANE = 1 << 7 /* "data-parallel primitives", DPP */
} modifier;

/* How the first source is taken from another lane. A row is 16 lanes, and a bank 4 of a row's. */
typedef struct lane_pattern {
    enum {
        QUAD_PERMUTE,
        ROW_SHIFT_LEFT,
        ROW_SHIFT_RIGHT,
        ROW_MIRROR,
        ROW_HALF_MIRROR,
        ROW_BROADCAST,
        ROW_SHARE,
        WAVE_SHIFT_LEFT
    } kind;
    unsigned amount;      /* or two bits for each lane of a quad */
    unsigned rows, banks; /* masks of those that are written */
    bool missing_is_zero; /* or else a lane without an active source is not written */
} lane_pattern;

typedef struct modifiers {
    unsigned present;
    int64_t offsets[2];
    /* For the low and the high half of a result, a bit for each source. */
    unsigned takes_high_half[2], negates[2];
    part source_parts[2], result_part;
    remainder_rule remainder;
    double scale;
    lane_pattern pattern;
} modifiers;

typedef enum address_space { CONSTANT, GLOBAL, FLAT, LOCAL, SCRATCH, BUFFER } address_space;

typedef enum memory_verb {
    NO_VERB,
    LOAD,
    STORE,
    EXCHANGE, /* from here on they are atomic */
    COMPARE_EXCHANGE,
    ADD,
    SUBTRACT,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    INCREMENT,
    DECREMENT
} memory_verb;

typedef struct memory_access {
    address_space space;
    memory_verb verb;
    unsigned bytes;
    unsigned pair_stride; /* if it reaches two elements: the unit of its offsets, in elements */
    bool is_signed, is_real;
    bool is_half, is_high; /* it takes one half of a register, and leaves the other */
    bool has_result;
    bool expected_comes_first; /* of a comparing exchange's two values */
} memory_access;

/* The outcomes of comparing two numbers. A test is a set of them. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

typedef struct comparison {
    number_type type;
    unsigned outcomes;
    bool sets_exec;
} comparison;

typedef struct instruction instruction;
typedef void executor(wave *w, const instruction *in);

/* One number for each lane, widened. Its type says which member holds it. */
typedef union lane_values {
    uint64_t bits[MOST_LANES];
    int64_t integer[MOST_LANES];
    double real[MOST_LANES];
} lane_values;

typedef enum scc_rule { SCC_KEPT, SCC_NONZERO, SCC_CARRY, SCC_OVERFLOW } scc_rule;

typedef struct opcode {
    const char *name;
    executor *execute;
    unsigned operand_count;
    unsigned modifiers; /* those that it heeds */
    number_type result, sources[MOST_SOURCES];
    void (*compute_lanes)(lane_values *restrict result, const lane_values *restrict sources,
                          unsigned lanes);
    uint64_t (*compute_scalar)(wave *w, uint64_t old, uint64_t first, uint64_t second);
    scc_rule scc;
    bool ignores_operands;
} opcode;

/* Makes an opcode known. The linker gathers them from all files into one table. */
#define OPCODE(id, ...)                                                                            \
    static const opcode opcode_##id = {.name = #id, __VA_ARGS__};                                  \
    static const opcode *const entry_##id __attribute__((used, section("opcodes"))) = &opcode_##id

struct instruction {
    executor *execute;
    const opcode *opcode; /* but for comparisons and memory accesses */
    operand operands[MOST_OPERANDS];
    unsigned operand_count;
    modifiers modifiers;
    memory_access access;
    comparison comparison;
    instruction *partner; /* gfx11 issues two at once */
    uint16_t immediate;   /* the low bits of the encoding */
    unsigned bytes;
    size_t executions;
    char text[MOST_TEXT];
};

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The one that stop_kernel names. */
extern const instruction *current_instruction;

/* ---- decode.c ---- */

void open_decoder(loaded_module *module, const char *target);
void close_decoder(loaded_module *module);
instruction *instruction_at(loaded_module *module, uint64_t address);
/* Makes room for an operand that the text leaves out. */
void insert_operand(instruction *in, unsigned position, operand added);
/* Faults unless the instruction has that many operands, and no modifiers but these. */
void require_form(const instruction *in, unsigned operand_count, unsigned heeded);

/* ---- syntax.c ---- */

/* Takes what follows the name, which it overwrites. */
void parse_operands(instruction *in, char *text);

/* ---- Families that read their own names. False if the name is not theirs. ---- */

bool decode_comparison(instruction *in, const char *name);
bool decode_memory_access(instruction *in, const char *name);

#endif
