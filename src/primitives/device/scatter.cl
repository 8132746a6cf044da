// The kernel of radix.cl that moves keys to their place by one digit.

#if GROUP == 1

KERNEL clc_radix_sort(PASS_PARAMETERS, ulong count, ulong span) {
    const clc_pass pass = PASS;
    clc_index next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++)
        next[digit] = OPEN(const clc_index, starts)[(ulong)digit * GROUP_COUNT + GROUP_ID];
    const clc_index end = SPAN_END(count, span);
    for (clc_index i = GROUP_ID * span; i < end; i++) {
        const clc_key key = pass.keys[i];
        const clc_index to = next[clc_digit(&pass, key)]++;
        pass.out_keys[to] = key;
        if (PAIRS)
            pass.out_values[to] = pass.values[i];
    }
}

#else

#ifdef __CLCUDA_SHUFFLE_WIDTH__
#define BALLOTS 1
#endif
#if LANES > 32
typedef ulong clc_lanes;
#else
typedef uint clc_lanes;
#endif

// A tile is sorted in local memory, so that the keys of each digit leave as neighbours.
typedef struct {
    clc_key keys[TILE];
    clc_value values[PAIRS ? TILE : 1];
    uint next[TEAMS][DIGITS];  // first a count, and then where the sub-group's next such key goes
#if !BALLOTS
    uint peers[TEAMS][DIGITS]; // zero between uses
#endif
    clc_index shifts[DIGITS];  // from a key's place here to its place in the output
    clc_exchange exchange;
    uint shift;
} clc_staging;

typedef struct {
    clc_key_run keys[ROWS];
    clc_value_run values[ROWS];
    uint counts[OWNED];
    clc_index starts[OWNED]; // in the tile
} clc_held;

FUNCTION void clc_count_tile(const clc_pass *pass, clc_tile tile, clc_held *held,
                             local clc_staging *staging) {
    clc_key_load(held->keys, pass->keys, tile);
    for (uint digit = LANE; digit < DIGITS; digit += LANES) {
        staging->next[TEAM][digit] = 0;
#if !BALLOTS
        staging->peers[TEAM][digit] = 0;
#endif
    }
    if (ID == 0)
        staging->shift = pass->shift;
    if (tile.valid != TILE)
        EACH (row, ROWS)
            if (clc_place(row) >= tile.valid)
                held->keys[row].at[0] = pass->padding;
    clcuda_sub_group_barrier();
    EACH (row, ROWS)
        clc_tally(&staging->next[TEAM][clc_digit(pass, held->keys[row].at[0])]);
    if (PAIRS)
        clc_value_load(held->values, pass->values, tile);
    SYNC();
    EACH_OWNED (k, digit) {
        uint count = 0;
        EACH (team, TEAMS)
            count += staging->next[team][digit];
        held->starts[k] = held->counts[k] = count;
    }
}

// The lanes of this sub-group that have the same digit.
FUNCTION clc_lanes clc_peers(uint digit, local clc_staging *staging) {
#if BALLOTS
    return (clc_lanes)__clcuda_match_byte(digit);
#else
    atomic_or(&staging->peers[TEAM][digit], 1u << LANE);
    clcuda_sub_group_barrier();
    return staging->peers[TEAM][digit];
#endif
}

FUNCTION void clc_sort_tile(const clc_pass *pass, clc_held *held, local clc_staging *staging) {
    clc_scan_digits(held->starts, &staging->exchange);
    EACH_OWNED (k, digit) {
        uint next = (uint)held->starts[k];
        EACH (team, TEAMS) {
            const uint count = staging->next[team][digit];
            staging->next[team][digit] = next;
            next += count;
        }
    }
    SYNC();
    // Read back, the shift hides that these digits were worked out before. A compiler would keep
    // them all in registers, which costs far more.
    clc_pass again = *pass;
    again.shift = staging->shift;
    EACH (row, ROWS) {
        const uint digit = clc_digit(&again, held->keys[row].at[0]);
        const clc_lanes peers = clc_peers(digit, staging);
        const clc_lanes up_to_me = peers << (8 * sizeof peers - 1 - LANE);
        const uint end = staging->next[TEAM][digit] + (uint)popcount(up_to_me);
        clcuda_sub_group_barrier();
        if (peers >> LANE == 1) {
            staging->next[TEAM][digit] = end;
#if !BALLOTS
            staging->peers[TEAM][digit] = 0;
#endif
        }
        clcuda_sub_group_barrier();
        staging->keys[end - 1] = held->keys[row].at[0];
        if (PAIRS)
            staging->values[end - 1] = held->values[row].at[0];
    }
}

FUNCTION void clc_write_key(const clc_pass *pass, uint i, local clc_staging *staging) {
    const clc_key key = staging->keys[i];
    const clc_index to = staging->shifts[clc_digit(pass, key)] + i;
    pass->out_keys[to] = key;
    if (PAIRS)
        pass->out_values[to] = staging->values[i];
}

// `targets` are where the tile's first key of each owned digit goes.
FUNCTION void clc_write_tile(const clc_pass *pass, clc_tile tile, const clc_held *held,
                             const clc_index *targets, local clc_staging *staging) {
    EACH_OWNED (k, digit)
        staging->shifts[digit] = targets[k] - held->starts[k];
    SYNC();
    if (tile.valid == TILE)
        EACH (row, ROWS)
            clc_write_key(pass, row * GROUP + ID, staging);
    else
        for (uint i = ID; i < tile.valid; i += GROUP)
            clc_write_key(pass, i, staging);
}

#if SINGLE_PASS

// A status word is a count of 30 bits under two flags. Each launch leaves every word COMPLETE, and
// the next one inverts that flag by `phase`, so the words need no clearing in between.
#define OWN (1u << 30)
#define COMPLETE (1u << 31)
#define DEPTH 2 // earlier tiles that are read at once; on an H200 more gain nothing

// How many keys of the earlier tiles have this digit. `status` is at the first tile's word for it.
FUNCTION uint clc_look_back(volatile global uint *status, uint tile, uint phase) {
    uint sum = 0;
    while (tile) {
        uint seen[DEPTH];
        EACH (d, DEPTH)
            seen[d] = status[sub_sat(tile, d + 1) * DIGITS] ^ phase;
        if (seen[0] < OWN)
            PAUSE();
        bool goes_on = true;
        EACH (d, DEPTH) {
            goes_on &= tile && seen[d] >= OWN;
            if (goes_on) {
                sum += seen[d] % OWN;
                tile = seen[d] >= COMPLETE ? 0 : tile - 1;
            }
        }
    }
    return sum;
}

// Takes the keys from `first` to `count`: few enough for a status word. `next_starts` takes where
// the keys that follow them go. A tile past the end only hands on its counts.
WAITING_KERNEL clc_radix_sort(PASS_PARAMETERS, OUTPUT(next_starts), OUTPUT(status), uint phase,
                              ulong first, ulong count, global clc_workspace *work) {
    local clc_staging staging;
    const clc_pass pass = PASS;
    volatile global uint *status = OPEN(uint, status);
    const uint number = clc_take_tile(work, &staging.exchange.ticket);
    const clc_index start = (clc_index)first + (clc_index)number * TILE;
    if (start >= count) {
        EACH_OWNED (k, digit)
            status[number * DIGITS + digit] = COMPLETE ^ phase;
        return;
    }
    const clc_tile tile = clc_tile_at(start, count);
    clc_held held;
    clc_count_tile(&pass, tile, &held, &staging);
    clc_index targets[OWNED];
    EACH_OWNED (k, digit) {
        status[number * DIGITS + digit] = (held.counts[k] | OWN) ^ phase;
        targets[k] = OPEN(const clc_index, starts)[digit];
    }
    clc_sort_tile(&pass, &held, &staging);
    EACH_OWNED (k, digit) {
        const uint before = clc_look_back(status + digit, number, phase);
        status[number * DIGITS + digit] = ((before + held.counts[k]) | COMPLETE) ^ phase;
        targets[k] += before;
        if (number == GROUP_COUNT - 1)
            OPEN(clc_index, next_starts)[digit] = targets[k] + held.counts[k];
    }
    clc_write_tile(&pass, tile, &held, targets, &staging);
}

#else

KERNEL clc_radix_sort(PASS_PARAMETERS, ulong count, ulong span) {
    local clc_staging staging;
    const clc_pass pass = PASS;
    clc_index targets[OWNED];
    EACH_OWNED (k, digit) {
        targets[k] = OPEN(const clc_index, starts)[(ulong)digit * GROUP_COUNT + GROUP_ID];
    }
    EACH_TILE (first, count, span) {
        const clc_tile tile = clc_tile_at(first, count);
        clc_held held;
        clc_count_tile(&pass, tile, &held, &staging);
        clc_sort_tile(&pass, &held, &staging);
        clc_write_tile(&pass, tile, &held, targets, &staging);
        EACH_OWNED (k, digit)
            targets[k] += held.counts[k];
        SYNC();
    }
}

#endif
#endif
