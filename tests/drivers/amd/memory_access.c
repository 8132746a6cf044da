/* Each access is checked against the memory that the kernel was given. As on the hardware, only an
 * atomic one must be aligned. */
#include "memory_access.h"

#include "host_call.h"
#include "stand_in.h"

enum { MOST_WORDS = 4 }; /* that a lane moves at one address */

static unsigned char *within(region memory, uint64_t offset, size_t bytes) {
    return offset <= memory.bytes && bytes <= memory.bytes - offset ? memory.start + offset : NULL;
}

static unsigned char *at_address(region memory, uint64_t address, size_t bytes) {
    return within(memory, address - (uintptr_t)memory.start, bytes);
}

static region find_global(const dispatch *launch, uint64_t address, size_t bytes) {
    const loaded_module *module = launch->kernel->module;
    const region own[] = {launch->arguments,
                          launch->packet,
                          launch->grid_state,
                          {module->image, module->image_bytes},
                          host_call_buffer()};
    for (size_t i = 0; i < COUNT(own); i++)
        if (at_address(own[i], address, bytes))
            return own[i];
    const void *start = (const void *)address; /* NOLINT(performance-no-int-to-ptr): a register's */
    const record *found = stand_in_memory(start, bytes, "memory");
    found = found ? found : stand_in_memory(start, bytes, "pinned memory");
    if (!found)
        stop_kernel("%zu bytes at %#lx are in no allocation", bytes, address);
    return (region){found->handle, found->bytes};
}

static unsigned char *locate_global(dispatch *launch, uint64_t address, size_t bytes) {
    unsigned char *place = at_address(launch->recent[0], address, bytes);
    if (place)
        return place;
    const region older = launch->recent[1];
    launch->recent[1] = launch->recent[0];
    launch->recent[0] =
        at_address(older, address, bytes) ? older : find_global(launch, address, bytes);
    return at_address(launch->recent[0], address, bytes);
}

static unsigned char *locate(const wave *w, const memory_access *access, uint64_t address,
                             unsigned lane) {
    static unsigned char zeros[MOST_WORDS * WORD_BYTES];
    address_space space = access->space;
    if (space == FLAT)
        space = address >> 32 == LOCAL_APERTURE     ? LOCAL
                : address >> 32 == PRIVATE_APERTURE ? SCRATCH
                                                    : GLOBAL;
    if (space == GLOBAL)
        return locate_global(w->launch, address, access->bytes);
    const region memory = space == LOCAL ? w->local_memory : w->private_memory;
    unsigned char *place = within(memory, (uint32_t)address, access->bytes);
    if (place)
        return space == LOCAL ? place : place + lane * memory.bytes;
    if (space == LOCAL &&
        access->verb == LOAD) /* LLVM reads ahead, since the hardware gives zero */
        return zeros;
    stop_kernel("lane %u is at byte %u of %zu of %s memory", lane, (uint32_t)address, memory.bytes,
                space == LOCAL ? "local" : "private");
}

void execute_scalar_load(wave *w, const instruction *in) {
    const uint64_t address = read_scalar(w, &in->operands[ADDRESS_OPERAND], U64) +
                             read_scalar(w, &in->operands[BASE_OPERAND],
                                         in->operands[BASE_OPERAND].kind == INTEGER ? I32 : U32) +
                             (uint64_t)in->modifiers.offsets[0];
    const unsigned char *from =
        locate_global(w->launch, address - address % WORD_BYTES, in->access.bytes);
    operand target = in->operands[RESULT_OPERAND];
    for (size_t at = 0; at < in->access.bytes; at += WORD_BYTES, target.index++) {
        uint32_t word;
        memcpy(&word, from + at, sizeof word);
        write_scalar(w, &target, U32, word);
    }
}

/* ---- One lane's part. `registers` are the operand's, each with all its lanes. ---- */

static void load(const memory_access *access, const unsigned char *from, uint32_t *const *registers,
                 unsigned lane) {
    for (size_t i = 0; i < access->bytes / WORD_BYTES; i++)
        memcpy(&registers[i][lane], from + i * WORD_BYTES, WORD_BYTES);
    if (access->bytes >= WORD_BYTES)
        return;
    uint32_t *to = &registers[0][lane];
    const unsigned bits = access->bytes == 1 ? from[0] : from[0] | (unsigned)from[1] << 8;
    const uint32_t value = (uint32_t)extended(bits, access->bytes == 1 ? 8 : 16, access->is_signed);
    *to = !access->is_half  ? value
          : access->is_high ? (*to & 0xffff) | value << 16
                            : (*to & 0xffff0000) | (value & 0xffff);
}

static void store(const memory_access *access, unsigned char *to, uint32_t *const *registers,
                  unsigned lane) {
    for (size_t i = 0; i < access->bytes / WORD_BYTES; i++)
        memcpy(to + i * WORD_BYTES, &registers[i][lane], WORD_BYTES);
    for (unsigned i = 0; i < access->bytes % WORD_BYTES; i++)
        to[i] = (unsigned char)(registers[0][lane] >> (8 * i + (access->is_high ? 16 : 0)));
}

static uint64_t updated(const memory_access *access, uint64_t old, uint64_t value,
                        uint64_t expected) {
    const unsigned bits = 8 * access->bytes;
    const number_type real = bits == 64 ? F64 : F32;
    const bool is_less =
        access->is_signed ? sign_extended(value, bits) < sign_extended(old, bits) : value < old;
    switch (access->verb) {
    case COMPARE_EXCHANGE: return old == expected ? value : old;
    case ADD:
        return access->is_real ? bits_of_real(real_of(old, real) + real_of(value, real), bits)
                               : old + value;
    case SUBTRACT: return old - value;
    case MINIMUM: return is_less ? value : old;
    case MAXIMUM: return is_less ? old : value;
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    case INCREMENT: return old >= value ? 0 : old + 1;
    case DECREMENT: return old == 0 || old > value ? value : old - 1;
    default: return value;
    }
}

/* ---- A wave's part ---- */

static void read_addresses(const wave *w, const instruction *in, lane_values *addresses) {
    const operand *address = &in->operands[ADDRESS_OPERAND];
    const address_space space = in->access.space;
    uint64_t base = read_scalar(w, &in->operands[BASE_OPERAND], space == GLOBAL ? U64 : U32);
    if (space == BUFFER) /* the stack pointer counts the bytes of all lanes */
        base /= w->lanes;
    read_lane_bits(w, address, address->count == 2 ? U64 : U32, addresses);
    for (unsigned lane = 0; lane < w->lanes; lane++)
        addresses->bits[lane] += base;
}

static void update_atomically(wave *w, const instruction *in, const lane_values *addresses) {
    const memory_access *access = &in->access;
    const number_type type = access->bytes == 8 ? U64 : U32;
    operand second = in->operands[SECOND_DATA_OPERAND];
    if (access->verb == COMPARE_EXCHANGE && second.kind == ABSENT) { /* one operand holds both */
        second = in->operands[DATA_OPERAND];
        second.index += access->bytes / WORD_BYTES;
    }
    lane_values values;
    lane_values expected;
    lane_values results;
    read_lane_bits(w, &in->operands[DATA_OPERAND], type,
                   access->expected_comes_first ? &expected : &values);
    read_lane_bits(w, &second, type, access->expected_comes_first ? &values : &expected);
    for (uint64_t rest = active_lanes(w); rest; rest &= rest - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(rest);
        const uint64_t address = addresses->bits[lane] + (uint64_t)in->modifiers.offsets[0];
        if (address % access->bytes)
            stop_kernel("lane %u's atomic access is misaligned", lane);
        unsigned char *place = locate(w, access, address, lane);
        results.bits[lane] = 0;
        memcpy(&results.bits[lane], place, access->bytes);
        const uint64_t changed =
            updated(access, results.bits[lane], values.bits[lane], expected.bits[lane]);
        memcpy(place, &changed, access->bytes);
    }
    if (access->has_result)
        write_lane_bits(w, &in->operands[RESULT_OPERAND], type, &results, active_lanes(w));
}

/* Moves the only element, or one of a pair. */
static void move_element(wave *w, const instruction *in, const lane_values *addresses,
                         unsigned nth) {
    const memory_access *access = &in->access;
    const unsigned words = (access->bytes + WORD_BYTES - 1) / WORD_BYTES;
    const uint64_t unit = access->pair_stride ? access->pair_stride * access->bytes : 1;
    const uint64_t offset = (uint64_t)in->modifiers.offsets[nth] * unit;
    if (words == 0 || words > MOST_WORDS)
        stop_kernel("the simulator lacks an access of this size");
    uint32_t *registers[MOST_WORDS];
    for (unsigned i = 0; i < words; i++)
        registers[i] = access->verb == LOAD
                           ? vector_of(w, &in->operands[RESULT_OPERAND], nth * words + i)
                           : vector_of(w, &in->operands[DATA_OPERAND + nth], i);
    for (uint64_t rest = active_lanes(w); rest; rest &= rest - 1) {
        const unsigned lane = (unsigned)__builtin_ctzll(rest);
        unsigned char *place = locate(w, access, addresses->bits[lane] + offset, lane);
        if (access->verb == LOAD)
            load(access, place, registers, lane);
        else
            store(access, place, registers, lane);
    }
}

void execute_memory_access(wave *w, const instruction *in) {
    lane_values addresses;
    read_addresses(w, in, &addresses);
    if (in->access.verb > STORE) {
        update_atomically(w, in, &addresses);
        return;
    }
    move_element(w, in, &addresses, 0);
    if (in->access.pair_stride)
        move_element(w, in, &addresses, 1);
}
