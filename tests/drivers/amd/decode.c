/* From an address in the code to an instruction that is ready to execute. */
#include "stand_in.h"
#include "vector.h"

#include <stdio.h>
#include <stdlib.h>

/* The ends of the table that OPCODE adds to. */
extern const opcode *const first_opcode[] __asm__("__start_opcodes");
extern const opcode *const end_of_opcodes[] __asm__("__stop_opcodes");

/* Pieces of names, and what is put in their place. The tables use gfx9's names. */
static const char *const synonyms[][2] = {
    /* Encodings, which only limit the operands and modifiers. */
    {"_e32", ""},
    {"_e64", ""},
    {"_sdwa", ""},
    {"_dpp", ""},
    {"v_dual_", "v_"},
    /* Forms with a literal, or with other registers. */
    {"v_fmaak_", "v_fma_"},
    {"v_fmamk_", "v_fma_"},
    {"v_madak_", "v_mad_"},
    {"v_madmk_", "v_mad_"},
    {"v_accvgpr_read_", "v_mov_"},
    {"v_accvgpr_write_", "v_mov_"},
    {"v_accvgpr_mov_", "v_mov_"},
    {"v_mad_legacy_u16", "v_mad_u16"},
    {"v_mad_legacy_i16", "v_mad_i16"},
    /* Later generations' names. */
    {"_nc_", "_"},
    {"v_add_co_ci_", "v_addc_co_"},
    {"v_sub_co_ci_", "v_subb_co_"},
    {"v_subrev_co_ci_", "v_subbrev_co_"},
    {"s_and_not0_", "s_andn1_"},
    {"s_and_not1_", "s_andn2_"},
    {"s_or_not1_", "s_orn2_"},
    {"v_clz_i32_u32", "v_ffbh_u32"},
    {"v_ctz_i32_b32", "v_ffbl_b32"},
    {"v_cls_i32", "v_ffbh_i32"},
    {"s_clz_i32_u", "s_flbit_i32_b"},
    {"s_cls_", "s_flbit_"},
    {"s_ctz_", "s_ff1_"},
    {"v_cvt_floor_", "v_cvt_flr_"},
    {"v_mul_dx9_zero_", "v_mul_legacy_"},
};

/* These add to their result, which is thus their third source. */
static const char *const accumulating[][2] = {
    {"v_fmac_", "v_fma_"}, {"v_mac_", "v_mad_"}, {"v_dot4c_", "v_dot4_"}};

static bool replace(char name[MOST_TEXT], const char *old, const char *replacement) {
    char rest[MOST_TEXT];
    char *found = strstr(name, old);
    if (!found)
        return false;
    snprintf(rest, sizeof rest, "%s", found + strlen(old));
    snprintf(found, MOST_TEXT - (size_t)(found - name), "%s%s", replacement, rest);
    return true;
}

static const opcode *find_opcode(const char *name) {
    for (const opcode *const *entry = first_opcode; entry != end_of_opcodes; entry++)
        if (strcmp((*entry)->name, name) == 0)
            return *entry;
    return NULL;
}

void insert_operand(instruction *in, unsigned position, operand added) {
    if (in->operand_count == MOST_OPERANDS)
        stop_kernel("there are too many operands");
    for (unsigned i = in->operand_count++; i > position; i--)
        in->operands[i] = in->operands[i - 1];
    in->operands[position] = added;
}

void require_form(const instruction *in, unsigned operand_count, unsigned heeded) {
    if (in->operand_count != operand_count)
        stop_kernel("the simulator expects %u operands", operand_count);
    if (in->modifiers.present & ~heeded)
        stop_kernel("the simulator lacks one of these modifiers on this instruction");
}

/* Adds the operands that the text leaves out. */
static void complete_operands(instruction *in) {
    const opcode *code = in->opcode;
    if (code->compute_scalar && code->result == NONE)
        insert_operand(in, 0, (operand){.kind = ABSENT});
    if (code->sources[2] == MASK && in->operand_count + 1 == code->operand_count)
        insert_operand(in, in->operand_count, (operand){SCALAR_REGISTER, .index = VCC});
}

static void decode_by_table(instruction *in, char name[MOST_TEXT]) {
    for (size_t i = 0; i < COUNT(accumulating); i++)
        if (replace(name, accumulating[i][0], accumulating[i][1]))
            insert_operand(in, in->operand_count, in->operands[0]);
    /* A packed instruction does the work of the plain one twice. */
    const bool is_packed = !find_opcode(name) && replace(name, "v_pk_", "v_");
    const opcode *code = in->opcode = find_opcode(name);
    if (!code || (is_packed && code->execute != execute_vector))
        stop_kernel("the simulator lacks this instruction");
    complete_operands(in);
    require_form(in, code->operand_count, is_packed ? PACKED_MODIFIERS : code->modifiers);
    in->execute = is_packed ? execute_packed : code->execute;
    if (code->compute_lanes && !is_packed)
        assign_parts(in, code->execute == execute_carrying ? 2 : 1);
}

static void decode_text(instruction *in, char *text) {
    char name[MOST_TEXT];
    const size_t length = strcspn(text, " ");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    for (size_t i = 0; i < COUNT(synonyms); i++)
        replace(name, synonyms[i][0], synonyms[i][1]);
    in->opcode = find_opcode(name);
    if (in->opcode && (!in->opcode->execute || in->opcode->ignores_operands)) {
        in->execute = in->opcode->execute;
        return;
    }
    in->modifiers.scale = 1;
    in->modifiers.takes_high_half[1] = starts_with(name, "v_pk_") ? 7 : 0;
    parse_operands(in, text + length);
    if (in->opcode || !(decode_comparison(in, name) || decode_memory_access(in, name)))
        decode_by_table(in, name);
}

static void decode(instruction *in) {
    static const char separator[] = " :: ";
    char text[MOST_TEXT];
    memcpy(text, in->text, sizeof text);
    char *second = strstr(text, separator);
    if (second)
        *second = '\0';
    decode_text(in, text);
    if (second) {
        in->partner = allocate(1, sizeof *in);
        decode_text(in->partner, second + strlen(separator));
        if (in->execute != execute_vector || in->partner->execute != execute_vector)
            stop_kernel("the simulator lacks this pair of instructions");
        in->execute = execute_dual;
    }
}

/* ---- comgr's disassembler ---- */

typedef struct {
    const loaded_module *module;
    instruction *result;
} request;

static uint64_t read_code(uint64_t offset, char *to, uint64_t bytes, void *user) {
    const loaded_module *module = ((const request *)user)->module;
    bytes = MIN(bytes, module->image_bytes - offset);
    memcpy(to, module->image + offset, bytes);
    return bytes;
}

static void keep_text(const char *line, void *user) {
    snprintf(((request *)user)->result->text, MOST_TEXT, "%s", line + strspn(line, " \t"));
}

static void ignore_branch_target(uint64_t address, void *user) {
    (void)address;
    (void)user;
}

void open_decoder(loaded_module *module, const char *target) {
    REQUIRE(!amd_comgr_create_disassembly_info(target, read_code, keep_text, ignore_branch_target,
                                               &module->disassembler),
            "comgr has no disassembler for this architecture");
    module->decoded = allocate(module->image_bytes / WORD_BYTES, sizeof(instruction *));
}

void close_decoder(loaded_module *module) {
    for (size_t i = 0; i < module->image_bytes / WORD_BYTES; i++) {
        if (module->decoded[i])
            free(module->decoded[i]->partner);
        free(module->decoded[i]);
    }
    free(module->decoded);
    amd_comgr_destroy_disassembly_info(module->disassembler);
}

instruction *instruction_at(loaded_module *module, uint64_t address) {
    const uint64_t offset = address - (uintptr_t)module->image;
    if (offset / WORD_BYTES >= module->image_bytes / WORD_BYTES || offset % WORD_BYTES)
        stop_kernel("a jump leaves the code");
    instruction **slot = &module->decoded[offset / WORD_BYTES];
    if (*slot)
        return *slot;
    /* The module owns it at once, since a fault does not return here. */
    instruction *in = *slot = allocate(1, sizeof *in);
    uint64_t bytes = 0;
    current_instruction = in;
    if (amd_comgr_disassemble_instruction(module->disassembler, offset, &(request){module, in},
                                          &bytes))
        stop_kernel("the bytes at offset %#lx are no instruction", offset);
    in->bytes = (unsigned)bytes;
    memcpy(&in->immediate, module->image + offset, sizeof in->immediate);
    decode(in);
    return in;
}
