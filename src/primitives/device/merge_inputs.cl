// Merges two sorted inputs. One kernel finds how much of the first comes before each tile of the
// output, and the other makes the tiles.
#include "merge_tile.cl"

KERNEL clc_split_inputs(INPUT(keys), INPUT(second_keys), OUTPUT(splits), ORDER_PARAMETERS,
                        ulong first_count, ulong count) {
    if (get_global_id(0) * TILE >= count)
        return;
    const clc_parts parts = {0, first_count, count};
    OPEN(clc_index, splits)
    [get_global_id(0)] =
        clc_merge_path_between(OPEN(const clc_key, keys), OPEN(const clc_key, second_keys), parts,
                               (clc_index)get_global_id(0) * TILE, ORDER);
}

KERNEL clc_merge_inputs(DATA_PARAMETERS, INPUT(second_keys), INPUT(second_values), INPUT(splits),
                        ORDER_PARAMETERS, ulong first_count, ulong count) {
    const clc_data first = DATA;
    const clc_data second = {OPEN(const clc_key, second_keys), OPEN(const clc_value, second_values),
                             first.out_keys, first.out_values};
    const clc_tile tile = clc_tile_at((clc_index)GROUP_ID * TILE, count);
    global const clc_index *splits = OPEN(const clc_index, splits) + GROUP_ID;
    const clc_index left = splits[0], right = tile.first - left;
    const clc_index left_end = tile.first + tile.valid == count ? first_count : splits[1];
    // Inputs that are not sorted could give any splits.
    const uint from_first =
        (uint)clamp(sub_sat(left_end, left),
                    sub_sat((clc_index)tile.valid, (clc_index)(count - first_count) - right),
                    (clc_index)tile.valid);
    local clc_staging staging;
    clc_merge_stretches(clc_stretch_of(&first, left, from_first),
                        clc_stretch_of(&second, right, tile.valid - from_first), &first, tile.first,
                        &staging, ORDER);
}
