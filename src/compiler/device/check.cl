// What a checked kernel calls. It is a unit of each checked program, and pass/check.h has the plan.
//
// A right kernel must give the same bits as without checks, so GPUs' compilers must fuse the same
// products and sums. They do that only within a block, so nothing that an access calls has a
// branch. And they would move a product with a constant into the choice between a value and a
// literal 0, so a bad read gives a zero that they cannot foresee.
#define UNKNOWN_OBJECT 1 // as in pass/fault_table.h
#define READ_ONLY (1UL << 63)
#define FAULTS_THAT_END_LOOPS 10000

typedef struct { // as clc_fault_record
    uint site, object, count, count_high;
    ulong offset, size, item[3];
} record;

// A work-item's own. It holds the first fault.
typedef struct {
    uint site, object, count, zero;
    ulong offset, size;
    global uchar *spare_global;
    local uchar *spare_local;
} state;

static constant uchar spare_constant[128] __attribute__((aligned(128))) = {0};

static void start(private state *own, global uchar *memory, local uchar *spare_local) {
    own->site = own->object = own->count = 0;
    own->offset = own->size = 0;
    own->zero = (size_t)memory & 1;
#ifdef cl_intel_vec_len_hint
    // Where work-items choose between two checked reads at places that they share, the vectoriser
    // of Intel's CPU runtime gives all of them the same. It does not if each has its own zero.
    own->zero &= get_local_id(0) + get_local_id(1) + get_local_id(2);
#endif
    own->spare_global = memory + 128;
    own->spare_local = spare_local;
}

static void finish(private state *own, global uchar *memory) {
    global record *all = (global record *)memory;
    if (!own->site)
        return;
    if (atomic_add(&all->count, own->count) + own->count < own->count)
        atomic_inc(&all->count_high);
    if (atomic_cmpxchg(&all->site, 0, own->site))
        return;
    all->object = own->object;
    all->offset = own->offset;
    all->size = own->size;
    for (uint d = 0; d < 3; d++)
        all->item[d] = get_global_id(d);
}

// For each argument that is memory, before finish.
static void tell_size(private state *own, uint object, ulong size) {
    own->size = own->object == object ? size : own->size;
}

static ulong size_of(ulong argument) {
    return argument & ~READ_ONLY;
}

static ulong writable_of(ulong argument) {
    return argument & READ_ONLY ? 0 : argument;
}

static int has_few_faults(private state *own) {
    return own->count < FAULTS_THAT_END_LOOPS;
}

static uint zero(private state *own) {
    return own->zero;
}

static global uchar *global_spare(private state *own) {
    return own->spare_global;
}

static local uchar *local_spare(private state *own) {
    return own->spare_local;
}

static constant uchar *constant_spare(private state *own) {
    return spare_constant;
}

// ---- The checks ----
//
// `so_far` says whether the access has passed its earlier checks, so that it counts as one fault at
// most. Each returns whether it has passed this one too.

static int note(private state *own, int so_far, int holds, uint site, uint object, ulong offset) {
    const int is_fault = so_far & !holds, is_first = is_fault & !own->site;
    own->object = is_first ? object : own->object;
    own->offset = is_first ? offset : own->offset;
    own->site = is_first ? site : own->site;
    own->count += is_fault;
    return so_far & holds;
}

static int require(private state *own, int so_far, bool holds, uint site) {
    return note(own, so_far, holds, site, 0, 0);
}

static int indexes(private state *own, int so_far, ulong index, ulong count, uint site) {
    return note(own, so_far, index < count, site, 0, index);
}

// `limit` is the object's size, or 0 for a write to one that is read-only.
static int fits(private state *own, int so_far, ulong offset, ulong limit, uint object, ulong bytes,
                ulong alignment, uint site) {
    const ulong end = limit < bytes ? 0 : limit - bytes + 1;
    const int holds = (offset < end) & !(offset & (alignment - 1));
    return note(own, so_far, holds | (object == UNKNOWN_OBJECT), site, object, offset);
}

// Of `count` elements, each `stride` elements after the one before. A fault is at the first
// element, or else at the last.
static int all_fit(private state *own, int so_far, ulong offset, ulong limit, uint object,
                   ulong bytes, uint site, ulong count, ulong stride) {
    if (!count)
        return so_far;
    const ulong far = 1UL << 52; // beyond any object, and too little to overflow
    const ulong steps = mul_hi(count - 1, stride) ? far : min((count - 1) * stride, far);
    so_far = fits(own, so_far, offset, limit, object, bytes, bytes, site);
    return fits(own, so_far, offset + steps * bytes, limit, object, bytes, bytes, site);
}

// The object of a pixel's fault is its axis.
static int is_in_image(private state *own, int so_far, int coordinate, int extent, uint axis,
                       uint site) {
    const int holds = (uint)coordinate < (uint)extent;
    own->size = !holds & !own->site ? extent : own->size;
    return note(own, so_far, holds, site, axis, coordinate);
}

// ---- Pointers that know their object ----

#define DEFINE_POINTER(space)                                                                      \
    typedef struct {                                                                               \
        space uchar *base;                                                                         \
        ulong offset, size, writable;                                                              \
        uint object;                                                                               \
    } space##_pointer;                                                                             \
    static space##_pointer space##_make(space uchar *base, ulong offset, ulong size,               \
                                        ulong writable, uint object) {                             \
        space##_pointer made;                                                                      \
        made.base = base, made.offset = offset, made.size = size, made.writable = writable;        \
        made.object = object;                                                                      \
        return made;                                                                               \
    }                                                                                              \
    static space##_pointer space##_adopt(space uchar *address) {                                   \
        return space##_make(address, 0, 0, 0, address ? UNKNOWN_OBJECT : 0);                       \
    }                                                                                              \
    static space##_pointer space##_move(space##_pointer from, ulong bytes) {                       \
        from.offset += bytes;                                                                      \
        return from;                                                                               \
    }                                                                                              \
    static space uchar *space##_address(space##_pointer of) {                                      \
        return of.base + (long)of.offset;                                                          \
    }

DEFINE_POINTER(private)
DEFINE_POINTER(global)
DEFINE_POINTER(local)
DEFINE_POINTER(constant)
#if __OPENCL_C_VERSION__ >= 200
DEFINE_POINTER(generic)
#endif
