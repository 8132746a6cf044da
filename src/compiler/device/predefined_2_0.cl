// What OpenCL C 2.0 and 3.0 add to predefined.cl.
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define CLK_IMAGE_MEM_FENCE 4
#define ATOMIC_VAR_INIT(value) (value)
#define ATOMIC_FLAG_INIT 0

// Image formats
#define CLK_DEPTH 0x10bd
#define CLK_sRGB 0x10bf
#define CLK_sRGBx 0x10c0
#define CLK_sRGBA 0x10c1
#define CLK_sBGRA 0x10c2
#define CLK_ABGR 0x10c3
#define CLK_UNORM_INT_101010_2 0x10e0

typedef enum {
    memory_order_relaxed = 0,
    memory_order_acquire = 2,
    memory_order_release = 3,
    memory_order_acq_rel = 4,
    memory_order_seq_cst = 5
} memory_order;

typedef enum {
    memory_scope_work_item = 0,
    memory_scope_work_group = 1,
    memory_scope_device = 2,
    memory_scope_all_svm_devices = 3,
    memory_scope_all_devices = 3,
    memory_scope_sub_group = 4
} memory_scope;

typedef __clcuda_atomic int atomic_int, atomic_flag;
typedef __clcuda_atomic uint atomic_uint;
typedef __clcuda_atomic long atomic_long, atomic_intptr_t, atomic_ptrdiff_t;
typedef __clcuda_atomic ulong atomic_ulong, atomic_uintptr_t, atomic_size_t;
typedef __clcuda_atomic half atomic_half;
typedef __clcuda_atomic float atomic_float;
typedef __clcuda_atomic double atomic_double;
