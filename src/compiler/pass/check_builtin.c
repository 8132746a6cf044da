/* Checked calls of the builtins that take pointers or images, and assertions. */
#include "compiler/pass/check.h"

static bool is_named(const clt_node *call, const char *prefix) {
    return call->builtin->name && clc_starts_with(call->builtin->name, prefix);
}

static clt_node *check_assertion(clt_checker *checker, const clt_node *call) {
    clt_tree *tree = checker->tree;
    const clc_check_site site = {CLC_SITE_ASSERTION,
                                 .name = clt_fixed_string(tree, call->operands[1])};
    clt_node *number = clt_new_site(checker, site);
    clt_guard guard = {0};
    CLT_REQUIRE(checker, &guard, "require", clt_checked(checker, call->operands[0]), number);
    return clt_after_steps(checker, &guard, clt_zero(checker, call->type));
}

static clt_node *extent_of(clt_tree *tree, clt_node *image, size_t axis) {
    static const char *const names[] = {
        "get_image_width", "get_image_height",
        "get_image_depth", [CLC_LAYER_AXIS] = "get_image_array_size"};
    const clt_builtin builtin = {CLT_FORMAT(tree, "cl_%s", names[axis]), .name = names[axis]};
    const clt_type *type = clt_basic(axis == CLC_LAYER_AXIS ? CLT_ULONG : CLT_INT);
    return clt_convert(tree, clt_library_call(tree, builtin, type, &image, 1), clt_basic(CLT_INT));
}

/* A write, or a read with no sampler to say what lies outside. */
static clt_node *check_pixel(clt_checker *checker, const clt_node *old) {
    clt_tree *tree = checker->tree;
    clt_guard guard = {0};
    const clc_check_site site = {CLC_SITE_PIXEL, clt_describe(checker, old->operands[0]),
                                 .is_write = old->count == 3};
    clt_node *number = clt_new_site(checker, site);
    clt_node *call = clt_check_operands(checker, old);
    clt_node *at = clt_keep(checker, &guard, call->operands[1]);
    call->operands[1] = clt_load(tree, at);
    if (site.is_write)
        call->operands[2] = clt_load(tree, clt_keep(checker, &guard, call->operands[2]));
    const clt_kind kind = call->operands[0]->type->kind;
    const size_t count = kind <= CLT_IMAGE_1D_BUFFER ? 1 : kind <= CLT_IMAGE_2D ? 2 : 3;
    const bool is_array = kind == CLT_IMAGE_1D_ARRAY || kind == CLT_IMAGE_2D_ARRAY;
    for (size_t i = 0; i < count; i++) {
        const size_t axis = is_array && i + 1 == count ? CLC_LAYER_AXIS : i;
        CLT_REQUIRE(checker, &guard, "is_in_image",
                    count == 1 ? clt_load(tree, at) : clt_swizzle(tree, at, i, 1),
                    extent_of(tree, clt_copy(tree, call->operands[0]), axis),
                    clt_integer(tree, CLT_UINT, axis), number);
    }
    return clt_after_steps(
        checker, &guard,
        clt_choose(tree, clt_load(tree, guard.holds), call, clt_zero(checker, call->type)));
}

/* vloadN(offset, p), vstoreN(data, offset, p) and their forms for half. */
static clt_node *check_vector_access(clt_checker *checker, const clt_node *old) {
    clt_tree *tree = checker->tree;
    const size_t last = old->count - 1;
    const clt_type *pointer = old->operands[last]->type;
    const clt_type *data = old->builtin->type_argument;
    const bool is_aligned = is_named(old, "vloada") || is_named(old, "vstorea");
    const size_t element = clt_size(tree, pointer->of);
    const size_t stride = element * (is_aligned && clt_lanes(data) == 3 ? 4 : clt_lanes(data));
    clt_guard guard = {.is_write = last == 2};
    clt_node *call = clt_check_operands(checker, old);
    if (guard.is_write)
        call->operands[0] = clt_load(tree, clt_keep(checker, &guard, call->operands[0]));
    clt_node *fat =
        clt_move(checker, pointer, call->operands[last], call->operands[last - 1], stride);
    call->operands[last] =
        clt_check_target(checker, &guard, pointer, fat, data, element * clt_lanes(data),
                         is_aligned ? stride : element);
    call->operands[last - 1] = clt_integer(tree, CLT_ULONG, 0);
    if (is_named(old, "vstorea_half3")) { /* for which PoCL 3 and Intel write four halves */
        clt_builtin *plain = CLC_NEW(tree->reader, clt_builtin);
        *plain = *old->builtin;
        plain->name = CLT_FORMAT(tree, "vstore%s", strchr(plain->name, '_'));
        call->builtin = plain;
    }
    return clt_after_steps(checker, &guard,
                           guard.is_write ? call : clt_or_zero(checker, &guard, call));
}

/* The operands from `first` on are the destination, the source if there is one, the count and maybe
 * a stride. One that does not fit moves nothing. */
static clt_node *check_copy(clt_checker *checker, const clt_node *old) {
    clt_tree *tree = checker->tree;
    const size_t first = old->builtin->is_spaced;
    clt_guard guard = {0};
    clt_node *call = clt_check_operands(checker, old);
    clt_node *kept[4] = {NULL};
    for (size_t i = 0; i < 3 + first; i++) {
        kept[i] = clt_keep(checker, &guard, call->operands[first + i]);
        call->operands[first + i] = clt_load(tree, kept[i]);
    }
    for (size_t i = 0; i < 2 && old->operands[first + i]->type->kind == CLT_POINTER; i++) {
        const clt_type *pointer = old->operands[first + i]->type;
        const size_t bytes = clt_stride(checker, pointer);
        const clc_check_site site = {CLC_SITE_POINTER, NULL, i == 0, bytes, .alignment = bytes};
        clt_node *stride =
            first && clt_space_of(pointer) != CLT_LOCAL ? kept[3] : clt_integer(tree, CLT_ULONG, 1);
        CLT_REQUIRE(checker, &guard, "all_fit", clt_fat_part_of(checker, kept[i], CLT_OFFSET),
                    clt_fat_part_of(checker, kept[i], i ? CLT_SIZE : CLT_WRITABLE),
                    clt_fat_part_of(checker, kept[i], CLT_OBJECT),
                    clt_integer(tree, CLT_ULONG, bytes), clt_new_site(checker, site), kept[2],
                    stride);
        call->operands[first + i] = clt_thin_of(checker, pointer, kept[i]);
    }
    call->operands[first + 2] = clt_or_zero(checker, &guard, call->operands[first + 2]);
    return clt_after_steps(checker, &guard, call);
}

/* to_global and its kin. */
static clt_node *check_question(clt_checker *checker, const clt_node *old) {
    clt_tree *tree = checker->tree;
    clt_guard guard = {0};
    clt_node *kept = clt_keep(checker, &guard, clt_checked(checker, old->operands[0]));
    clt_node *start =
        clt_convert(tree, clt_fat_part_of(checker, kept, CLT_BASE), old->operands[0]->type);
    clt_node *base = clt_keep(checker, &guard, clt_remake(tree, old, &start));
    clt_node *null = clt_adopt(checker, old->type, clt_integer(tree, CLT_INT, 0));
    return clt_after_steps(
        checker, &guard,
        clt_choose(tree, clt_load(tree, base), clt_rebase(checker, old->type, kept, base), null));
}

/* The builtin reaches just that object, so in "&tile[y][x]" each index has its own bounds. */
static clt_node *check_object(clt_checker *checker, clt_guard *guard, clt_node *pointer) {
    clt_tree *tree = checker->tree;
    const clc_place place = tree->place;
    const clt_type *type = pointer->type;
    const size_t bytes = clt_size(tree, type->of);
    while (pointer->kind == CLT_CONVERT && pointer->operands[0]->type->kind == CLT_POINTER &&
           clt_same_type(pointer->operands[0]->type->of, type->of))
        pointer = pointer->operands[0];
    clt_node *fat = pointer->kind == CLT_ADDRESS ? clt_locate(checker, pointer->operands[0], guard)
                                                 : clt_checked(checker, pointer);
    tree->place = place;
    return clt_convert(
        tree, clt_check_target(checker, guard, pointer->type, fat, type->of, bytes, bytes), type);
}

/* Each pointer is to one object that the builtin writes, or for atomic_load reads. */
static clt_node *check_objects(clt_checker *checker, const clt_node *old) {
    clt_tree *tree = checker->tree;
    clt_guard guard = {.is_write = !is_named(old, "atomic_load"), .has_pointer = true};
    clt_node *call = clt_remake(tree, old, NULL);
    for (size_t i = 0; i < old->count; i++) {
        clt_node *operand = old->operands[i];
        call->operands[i] = clt_is_tracked(operand->type) ? check_object(checker, &guard, operand)
                                                          : clt_checked(checker, operand);
        tree->place = old->place;
    }
    if (is_named(old, "atomic_compare_exchange")) {
        /* A loop around one that always failed would never end. */
        clt_node *is_bad = clt_unary(tree, CLT_NOT, clt_load(tree, guard.holds));
        call = clt_convert(tree, clt_binary(tree, CLT_BIT_OR, call, is_bad), old->type);
    } else if (is_named(old, "atom") && call->type->kind != CLT_VOID) {
        call = clt_or_zero(checker, &guard, call);
    }
    return clt_after_steps(checker, &guard, call);
}

clt_node *clt_check_builtin(clt_checker *checker, clt_node *call) {
    if (is_named(call, "__clcuda_assert"))
        return check_assertion(checker, call);
    if (is_named(call, "write_image") || (is_named(call, "read_image") && call->count == 2))
        return checker->job.skips_buffer_images &&
                       call->operands[0]->type->kind == CLT_IMAGE_1D_BUFFER
                   ? clt_check_operands(checker, call)
                   : check_pixel(checker, call);
    if (is_named(call, "vload") || is_named(call, "vstore"))
        return check_vector_access(checker, call);
    if (is_named(call, "async_work_group") || is_named(call, "__builtin_mem"))
        return check_copy(checker, call);
    if (is_named(call, "to_"))
        return check_question(checker, call);
    if (call->builtin->name && !is_named(call, "prefetch") && !is_named(call, "get_fence"))
        return check_objects(checker, call);
    clt_node *plain = clt_remake(checker->tree, call, NULL);
    for (size_t i = 0; i < call->count; i++)
        plain->operands[i] = clt_thin(checker, call->operands[i]);
    return clt_is_tracked(call->type) ? clt_adopt(checker, call->type, plain) : plain;
}
