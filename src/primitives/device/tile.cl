// What every primitive's kernels rest on. recipe.c puts the user's types and functions first, and
// then defines these, and what each algorithm's file lists:
//   GROUP        work-items in a group; 1 on a CPU
//   ROWS, RUN    a work-item holds ROWS runs of RUN neighbouring elements
//   RESIDENT     groups that a compute unit should have room for, if the row `stays_resident`
//   SLOT_WORDS   room for a carry in the workspace
//   SINGLE_PASS  a group may wait for another
//   LOOKS_BACK   it does so by chain.cl's look-back, and not by its tree
//   USES_PTX     ptx_lanes.cl came first
//   USES_INTEL   intel_lanes.cl came first
//   TICKETS      groups may start in any order, so each draws its tile from a counter
//   UNPADDED     the compiler keeps a struct with padding in memory, and may lose a store of it
//   ALIGNED      runs may move as vectors
//   WIDE         an index needs 64 bits
//
// A tile is the elements that a group holds at once, and a span is the tiles that it takes in turn.
// File-scope names start with clc_, to keep clear of the user's. No function assigns to a
// parameter that may be a struct, since rusticl 22 would change the caller's.
#pragma once

#if USES_PTX
// The driver's own fence orders accesses only within a group, and a WAITING_KERNEL does not tell
// the driver its size.
#undef mem_fence
#define mem_fence(flags) clc_device_fence()
#undef get_local_size
#define get_local_size(dimension) ((size_t)((dimension) ? 1 : GROUP))
#endif

#if GROUP == 1
#define LANES 1
#define ID 0u
#define SYNC()
#define SYNC_ALL()
#else
#include <clcuda/collectives.h>
#define LANES (GROUP < CLCUDA_SUB_GROUP_SIZE ? GROUP : CLCUDA_SUB_GROUP_SIZE)
#define ID ((uint)get_local_id(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_ALL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE) // for work in place
#endif

// A small tile lives in registers. A CPU's large one is left to its compiler's vectors.
#if GROUP > 1 || ROWS * RUN <= 64
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

// For a loop of any length whose counter is data too: LLVM 15 would miscompile its last rounds.
#define NO_VECTORS _Pragma("clang loop vectorize(disable)")

// Loops of a fixed length, in the serial_ files. One is for the compiler to make vectors of.
#define UNROLLED(i, count) _Pragma("unroll") for (uint i = 0; i < (count); i++)
#define IN_VECTORS(i, count) _Pragma("nounroll") for (size_t i = 0; i < (count); i++)

#define TEAMS (GROUP / LANES) // sub-groups
#define TEAM (ID / LANES)
#define LANE (ID % LANES)
#define ITEMS (ROWS * RUN)
#define TILE (GROUP * ITEMS)
#define GROUP_ID ((uint)get_group_id(0))
#define GROUP_COUNT ((uint)get_num_groups(0))

#define FUNCTION __CLCUDA_INLINE__
#if USES_INTEL
#define REQUIRED_LANES __attribute__((intel_reqd_sub_group_size(LANES)))
#else
#define REQUIRED_LANES
#endif
#define KERNEL kernel REQUIRED_LANES __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
// A group that waits keeps its registers, so a compiler must leave room for enough others.
#if USES_PTX // by an option, which ptxas would ignore for a kernel with a required group size
#define WAITING_KERNEL kernel void
#define PAUSE() (void)0
#elif defined(__CLCUDA_OPENCL__)
#define WAITING_KERNEL KERNEL
#define PAUSE() (void)0
#else
#define WAITING_KERNEL __attribute__((clcuda_resident_groups(RESIDENT))) KERNEL
#define PAUSE() __clcuda_pause() // after looking in vain for another group's result
#endif
#define EACH(i, count) UNROLL for (uint i = 0; i < (count); i++)

// A view may start at any element, which OpenCL's buffers cannot, so its offset comes beside it.
#define INPUT(name) global const uchar *name##_root, ulong name##_offset
#define OUTPUT(name) global uchar *name##_root, ulong name##_offset
#ifdef __CLCUDA_OPENCL__ // rusticl 22 crashes on a struct that is copied through a cast of a
                         // pointer
#define OPEN(T, name) ((global T *)((uintptr_t)name##_root + name##_offset))
#else
#define OPEN(T, name) ((global T *)(name##_root + name##_offset))
#endif

#if WIDE
typedef ulong clc_index;
#else
typedef uint clc_index;
#endif

typedef struct {
    clc_index first;
    uint valid; // the last tile may be short
} clc_tile;

FUNCTION clc_tile clc_tile_at(clc_index first, clc_index end) {
    const clc_tile tile = {first, end - first < TILE ? (uint)(end - first) : TILE};
    return tile;
}

#define SPAN_END(count, span) (clc_index) min((GROUP_ID + 1) * (span), (count))
#define EACH_TILE(first, count, span)                                                              \
    for (clc_index first = GROUP_ID * (span); first < SPAN_END(count, span); first += TILE)

// Runs a statement on `tile`. It is compiled apart for a full one, which needs no checks of bounds.
#define WITH_TILE(first, count, statement)                                                         \
    do {                                                                                           \
        if ((count) - (first) >= TILE) {                                                           \
            const clc_tile tile = {first, TILE};                                                   \
            statement;                                                                             \
        } else {                                                                                   \
            const clc_tile tile = {first, (uint)((count) - (first))};                              \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

// Where in the tile this work-item's run of that row starts. Each sub-group has a part of the tile,
// and reads one row of it at a time.
FUNCTION uint clc_place(uint row) {
    return ((TEAM * ROWS + row) * LANES + LANE) * RUN;
}

#define LOWEST_BIT(n) ((n) & (0 - (n)))
#define RUN_ALIGNMENT(T) LOWEST_BIT(RUN * sizeof(T) | 16)
#if ALIGNED
#define RUN_ATTRIBUTES(T) __attribute__((aligned(RUN_ALIGNMENT(T))))
#else
#define RUN_ATTRIBUTES(T)
#endif

#if ALIGNED && USES_PTX
// LLVM splits the copy of a struct into scalars, and can then merge those with a short tile's, so
// that no vector is left. Vectors that are spelled out stay.
#define AS_VECTORS(T)                                                                              \
    union {                                                                                        \
        T##_run whole;                                                                             \
        uint4 vectors[(sizeof(T##_run) + 15) / 16];                                                \
    }
#define LOAD_RUN(T, run, from)                                                                     \
    do {                                                                                           \
        AS_VECTORS(T) moved;                                                                       \
        if (sizeof(T##_run) % 16)                                                                  \
            moved.whole = *(global const T##_run *)(from);                                         \
        else                                                                                       \
            EACH (vector, sizeof(T##_run) / 16)                                                    \
                moved.vectors[vector] = ((global const uint4 *)(from))[vector];                    \
        (run) = moved.whole;                                                                       \
    } while (0)
#define STORE_RUN(T, to, run)                                                                      \
    do {                                                                                           \
        AS_VECTORS(T) moved;                                                                       \
        moved.whole = (run);                                                                       \
        if (sizeof(T##_run) % 16)                                                                  \
            *(global T##_run *)(to) = moved.whole;                                                 \
        else                                                                                       \
            EACH (vector, sizeof(T##_run) / 16)                                                    \
                ((global uint4 *)(to))[vector] = moved.vectors[vector];                            \
    } while (0)
#elif ALIGNED
#define LOAD_RUN(T, run, from) (run) = *(global const T##_run *)(from)
#define STORE_RUN(T, to, run) *(global T##_run *)(to) = (run)
#else
#define LOAD_RUN(T, run, from)                                                                     \
    EACH (k, RUN)                                                                                  \
    (run).at[k] = (from)[k]
#define STORE_RUN(T, to, run)                                                                      \
    EACH (k, RUN)                                                                                  \
    (to)[k] = (run).at[k]
#endif

// Defines T_run, and T_load and T_store for this work-item's part of a tile. A short tile is padded
// with its last element, so that the user's functions only ever see real ones.
#define DEFINE_RUNS(T)                                                                             \
    typedef struct RUN_ATTRIBUTES(T) {                                                             \
        T at[RUN];                                                                                 \
    } T##_run;                                                                                     \
    FUNCTION void T##_load(T##_run *runs, global const T *from, clc_tile tile) {                   \
        from += tile.first;                                                                        \
        if (tile.valid == TILE) {                                                                  \
            from += clc_place(0);                                                                  \
            EACH (row, ROWS)                                                                       \
                LOAD_RUN(T, runs[row], from + row * LANES * RUN);                                  \
        } else {                                                                                   \
            EACH (row, ROWS)                                                                       \
                EACH (k, RUN)                                                                      \
                    runs[row].at[k] = from[min(clc_place(row) + k, tile.valid - 1)];               \
        }                                                                                          \
    }                                                                                              \
    FUNCTION void T##_store(global T *to, const T##_run *runs, clc_tile tile) {                    \
        to += tile.first + clc_place(0);                                                           \
        if (tile.valid == TILE) {                                                                  \
            EACH (row, ROWS)                                                                       \
                STORE_RUN(T, to + row * LANES * RUN, runs[row]);                                   \
        } else {                                                                                   \
            EACH (row, ROWS)                                                                       \
                EACH (k, RUN) {                                                                    \
                    if (clc_place(row) + k < tile.valid)                                           \
                        to[row * LANES * RUN + k] = runs[row].at[k];                               \
                }                                                                                  \
        }                                                                                          \
    }

// The index of an element of a run, or of the element that pads it.
FUNCTION clc_index clc_index_of(clc_tile tile, uint row, uint k) {
    return tile.first + min(clc_place(row) + k, tile.valid - 1);
}

// `marks` has a bit for each element of a run, which has at most 32.
FUNCTION uint clc_without_padding(uint marks, clc_tile tile, uint row) {
    if (tile.valid == TILE)
        return marks;
    return marks & (uint)((1UL << min(sub_sat(tile.valid, clc_place(row)), (uint)RUN)) - 1);
}

// The zeroed part of the queue's workspace, whose rules are in core/batch.h. Tagged words follow
// it.
#define TALLIES 4096
typedef struct {
    uint tickets;
    uint unused[255];
    ulong tallies[TALLIES];
} clc_workspace;

// Numbers the groups in the order in which they call this. The last puts the counter back to zero.
FUNCTION uint clc_draw_ticket(global clc_workspace *work, local uint *ticket) {
    if (ID == 0) {
        *ticket = atomic_inc(&work->tickets);
        if (*ticket == GROUP_COUNT - 1)
            work->tickets = 0;
    }
    SYNC();
    return *ticket;
}

// Every tile before this one belongs to a group that has started, so waiting for those is safe.
FUNCTION uint clc_take_tile(global clc_workspace *work, local uint *ticket) {
    return TICKETS ? clc_draw_ticket(work, ticket) : GROUP_ID;
}
