// Which lanes of a sub-group are in the same branch. compile.py leaves a module that asks this
// unoptimised, so that an earlier place in a function has a lower address.
//
// Lanes at an earlier place go first, and so those that parted meet again. Loops are not known: if
// a round ends with a branch that asks, its lanes wait there for those of later rounds.
#pragma once

#include "lanes.hpp"

// The linker's bounds of the module's code.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

namespace executor {

struct frame {
    const frame *caller;
    const char *resumes_at;
};

inline bool is_in_module(const char *code) {
    return code >= __ehdr_start && code < __etext;
}

inline lane_mask active_lanes() {
    const auto *const own = static_cast<const frame *>(__builtin_frame_address(0));
    unsigned depth = 0;
    for (const frame *call = own; is_in_module(call->resumes_at); call = call->caller)
        depth++;
    if (depth >= HOST_MAX_CALLS)
        __builtin_trap();
    host_place place = {};
    for (const frame *call = own; depth; call = call->caller)
        place.calls[--depth] = call->resumes_at - __ehdr_start;
    return self->meet(&place);
}

} // namespace executor
