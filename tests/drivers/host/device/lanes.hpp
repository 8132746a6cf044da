// The exchanges between lanes that both vendors' intrinsics come down to.
#pragma once

#include "entry.hpp"

namespace executor {

using lane_mask = unsigned long long;

inline unsigned shuffle(lane_mask mask, unsigned word, unsigned from) {
    return self->exchange(HOST_SHUFFLE, mask, word)->words[from % EXECUTOR_LANES];
}

// A lane with none that far below it keeps its own word.
inline unsigned shuffle_up(lane_mask mask, unsigned word, unsigned by) {
    return shuffle(mask, word, by <= self->lane ? self->lane - by : self->lane);
}

inline unsigned shuffle_down(lane_mask mask, unsigned word, unsigned by) {
    return shuffle(mask, word, by < EXECUTOR_LANES - self->lane ? self->lane + by : self->lane);
}

inline unsigned shuffle_xor(lane_mask mask, unsigned word, unsigned bits) {
    return shuffle(mask, word, self->lane ^ bits);
}

inline lane_mask ballot(lane_mask mask, bool predicate) {
    const host_exchange *votes = self->exchange(HOST_VOTE, mask, predicate);
    lane_mask result = 0;
    for (unsigned lane = 0; lane < EXECUTOR_LANES; lane++)
        result |= lane_mask(votes->words[lane] & 1) << lane;
    return result & votes->present;
}

template <class T, class Combine> T reduce(lane_mask mask, T own, Combine combine) {
    const host_exchange *all = self->exchange(HOST_REDUCE, mask, own);
    for (unsigned lane = 0; lane < EXECUTOR_LANES; lane++)
        if (lane != self->lane && (all->present >> lane & 1))
            own = combine(own, T(all->words[lane]));
    return own;
}

inline void synchronise(lane_mask mask) {
    self->exchange(HOST_SYNCHRONISE, mask, 0);
}

} // namespace executor
