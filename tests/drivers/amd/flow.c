/* Branches, barriers and modes. */
#include "host_call.h"
#include "operand.h"

/* Defines an instruction by its name, the number of its operands, and what it does. */
#define CONTROL(id, operands, ...)                                                                 \
    static void execute_##id(__attribute__((unused)) wave *w,                                      \
                             __attribute__((unused)) const instruction *in) {                      \
        __VA_ARGS__;                                                                               \
    }                                                                                              \
    OPCODE(id, .execute = execute_##id, .operand_count = (operands))

/* ---- Where a wave goes ---- */

static void branch_if(wave *w, const instruction *in, bool is_taken) {
    if (is_taken)
        w->pc += (uint64_t)sign_extended(in->immediate, 16) * WORD_BYTES;
}

static void call(wave *w, const instruction *in) {
    const uint64_t target = read_scalar(w, &in->operands[1], U64);
    write_scalar(w, &in->operands[0], U64, w->pc);
    w->pc = target;
}

CONTROL(s_branch, 1, branch_if(w, in, true));
CONTROL(s_cbranch_scc0, 1, branch_if(w, in, !w->scc));
CONTROL(s_cbranch_scc1, 1, branch_if(w, in, w->scc));
CONTROL(s_cbranch_vccz, 1, branch_if(w, in, !mask_in(w, VCC)));
CONTROL(s_cbranch_vccnz, 1, branch_if(w, in, mask_in(w, VCC)));
CONTROL(s_cbranch_execz, 1, branch_if(w, in, !active_lanes(w)));
CONTROL(s_cbranch_execnz, 1, branch_if(w, in, active_lanes(w)));
CONTROL(s_getpc_b64, 1, write_scalar(w, &in->operands[0], U64, w->pc));
CONTROL(s_setpc_b64, 1, w->pc = read_scalar(w, &in->operands[0], U64));
CONTROL(s_swappc_b64, 2, call(w, in));
CONTROL(s_barrier, 0, w->state = AT_BARRIER);
CONTROL(s_sleep, 1, w->state = SLEEPING; answer_host_calls());
CONTROL(s_endpgm, 0, w->state = ENDED);
CONTROL(s_trap, 1, stop_kernel("the kernel trapped"));

/* The barrier across the grid, which one wave of each group comes to. It waits by coming again. */
static void meet_other_groups(wave *w, const instruction *in) {
    const launch_shape *shape = w->launch->shape;
    const uint64_t groups = (uint64_t)shape->groups[0] * shape->groups[1] * shape->groups[2];
    if (!shape->is_cooperative)
        stop_kernel("the launch is not cooperative");
    if (!w->awaited_arrivals)
        w->awaited_arrivals = (w->launch->arrivals++ / groups + 1) * groups;
    if (w->launch->arrivals >= w->awaited_arrivals) {
        w->awaited_arrivals = 0;
        return;
    }
    w->pc -= in->bytes;
    w->state = SLEEPING;
}

OPCODE(ds_gws_barrier, .execute = meet_other_groups, .ignores_operands = true);

/* ---- The hardware's own registers ---- */

enum { MODE = 1, MEMORY_BASES = 15, FLAT_SCRATCH_LOW = 20, FLAT_SCRATCH_HIGH = 21 };
enum { FLOAT_DENORMALS_BIT = 4 }; /* of MODE; two bits keep them in sources and results */

static unsigned hardware_register(const instruction *in) {
    return in->immediate % 64;
}

static part hardware_bits(const instruction *in) {
    return (part){in->immediate >> 6 & 31, (in->immediate >> 11) + 1U};
}

static void set_hardware_register(wave *w, const instruction *in) {
    const unsigned which = hardware_register(in);
    const part bits = hardware_bits(in);
    if (which == MODE && bits.first_bit == FLOAT_DENORMALS_BIT && bits.bits == 2)
        w->flushes_denormals = !(read_scalar(w, &in->operands[1], U32) & 3);
    else if (which != FLAT_SCRATCH_LOW && which != FLAT_SCRATCH_HIGH) /* the wave knows its stack */
        stop_kernel("the simulator lacks this hardware register");
}

static void get_hardware_register(wave *w, const instruction *in) {
    const uint32_t bases = LOCAL_APERTURE | PRIVATE_APERTURE >> 16;
    const part bits = hardware_bits(in);
    if (hardware_register(in) != MEMORY_BASES)
        stop_kernel("the simulator lacks this hardware register");
    write_scalar(w, &in->operands[0], U32, low_bits(bases >> bits.first_bit, bits.bits));
}

static void start_indexing(wave *w, const instruction *in) {
    w->scalars[M0] = (uint32_t)read_scalar(w, &in->operands[0], U32) & 0xff;
    w->indexed_operands = in->immediate >> 8;
}

CONTROL(s_setreg_b32, 2, set_hardware_register(w, in));
CONTROL(s_setreg_imm32_b32, 2, set_hardware_register(w, in));
CONTROL(s_getreg_b32, 2, get_hardware_register(w, in));
CONTROL(s_denorm_mode, 1, w->flushes_denormals = !(in->immediate & 3));
CONTROL(s_set_gpr_idx_on, 2, start_indexing(w, in));
CONTROL(s_set_gpr_idx_off, 0, w->indexed_operands = 0);

/* The host is interrupted, or the wave gives up its registers as it ends. */
static void send_message(wave *w, const instruction *in) {
    enum { INTERRUPT = 1, FREE_REGISTERS = 3 };
    (void)w;
    if (in->immediate != INTERRUPT && in->immediate != FREE_REGISTERS)
        stop_kernel("the simulator lacks this message");
}

OPCODE(s_sendmsg, .execute = send_message, .operand_count = 1);

/* ---- What only matters where instructions take time and memory has caches ---- */

#define NO_EFFECT(id) OPCODE(id, .execute = NULL)

NO_EFFECT(s_nop);
NO_EFFECT(v_nop);
NO_EFFECT(s_waitcnt);
NO_EFFECT(s_waitcnt_vscnt);
NO_EFFECT(s_waitcnt_depctr);
NO_EFFECT(s_delay_alu);
NO_EFFECT(s_clause);
NO_EFFECT(s_setprio);
NO_EFFECT(s_inst_prefetch);
NO_EFFECT(s_set_inst_prefetch_distance);
NO_EFFECT(buffer_gl0_inv);
NO_EFFECT(buffer_gl1_inv);
NO_EFFECT(buffer_inv);
NO_EFFECT(buffer_invl2);
NO_EFFECT(buffer_wbl2);
NO_EFFECT(buffer_wbinvl1);
NO_EFFECT(buffer_wbinvl1_vol);
