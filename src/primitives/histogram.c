#include "base/size.h"
#include "primitives/bins.h"
#include "primitives/job.h"

/* Few sizes of local memory, so that most numbers of bins share their kernels. The workspace has
 * room for TALLIED_BINS, and 40 KiB of local memory for ROOMY_WORDS and BYTE_BINS together. */
enum { FEW_BINS = 256, BYTE_BINS = 1024, TALLIED_BINS = 4096, ROOMY_WORDS = 8192 };

/* Of these, there is room to count each value of a byte apart. */
enum { FEW_CHANNELS = 4 };

typedef struct {
    clcuda_buffer *in, *out;
    size_t count, bins;       /* of all channels together */
    size_t channels, counted; /* in a pixel, and those of them that have bins */
} histogram;

#define HISTOGRAM (&(histogram){in, out, count, bins, 1, 1})

static clcuda_status check_bins(size_t bins) {
    if (bins && bins <= INT32_MAX)
        return CLCUDA_OK;
    return CLC_FAIL(bins ? CLCUDA_ERROR_LIMIT : CLCUDA_ERROR_INVALID_VALUE,
                    "a histogram has 1 to %d bins, not %zu", INT32_MAX, bins);
}

/* Fewer groups count if their tables would take more than a quarter of the input's size. */
static clcuda_status add_serial_launches(clc_batch *batch, clc_plan plan, const histogram *h,
                                         size_t element_bytes, clc_place out, clc_args *args) {
    enum { SHARE = 4, LINE_COUNTS = 16 }; /* no two tables share a cache line */
    const size_t pitch = clc_round_up(h->bins, LINE_COUNTS);
    plan.spans =
        clc_smaller(plan.spans, 1 + h->count * element_bytes / SHARE / sizeof(uint64_t) / pitch);
    const clc_spans spans = clc_plan_spans(&plan, h->count);
    const size_t table_count = spans.groups - 1;
    clc_place tables = {0};
    if (table_count)
        CLC_TRY(clc_batch_scratch(batch, table_count * pitch * sizeof(uint64_t), &tables));
    CLC_ADD(args, CLC_U64(h->count), CLC_U64(spans.length), CLC_PLACE(tables), CLC_U64(pitch));
    CLC_TRY(clc_plan_launch(batch, &plan, "clc_histogram", spans.groups, args));
    if (!table_count)
        return CLCUDA_OK;
    plan.shortest_span = clc_pieces(plan.shortest_span, table_count);
    const clc_spans of_bins = clc_plan_spans(&plan, h->bins);
    args->count = 0;
    CLC_ADD(args, CLC_PLACE(out), CLC_U64(h->bins), CLC_U64(of_bins.length), CLC_PLACE(tables),
            CLC_U64(pitch), CLC_U32(table_count));
    return clc_plan_launch(batch, &plan, "clc_add_tables", of_bins.groups, args);
}

static void choose_kernels(const clcuda_device_info *device, const histogram *h,
                           size_t element_bytes, clc_recipe *recipe) {
    const size_t words = device->local_memory >= 40 << 10 ? ROOMY_WORDS : ROOMY_WORDS / 4;
    const bool by_bytes =
        element_bytes == 1 && !recipe->function_count && h->channels <= FEW_CHANNELS;
    clc_recipe_set(recipe, "BY_BYTES", by_bytes);
    recipe->needs = (clc_needs){element_bytes, element_bytes, .fixed = words * sizeof(uint32_t)};
    if (by_bytes && h->bins <= BYTE_BINS) {
        recipe->algorithm = CLC_BYTE_HISTOGRAM;
        recipe->needs = (clc_needs){.held = 1, .fixed = (words + BYTE_BINS) * sizeof(uint32_t)};
        clc_recipe_set(recipe, "LOCAL_BINS", BYTE_BINS);
        clc_recipe_set(recipe, "COLUMNS", words / 256);
    } else if (h->bins <= words) {
        const size_t local_bins = h->bins <= FEW_BINS       ? FEW_BINS
                                  : h->bins <= TALLIED_BINS ? clc_smaller(words, TALLIED_BINS)
                                                            : words;
        recipe->algorithm = CLC_HISTOGRAM;
        recipe->needs.fixed = local_bins * sizeof(uint32_t);
        recipe->never_waits = local_bins > TALLIED_BINS;
        clc_recipe_set(recipe, "LOCAL_BINS", local_bins);
    } else {
        recipe->algorithm = CLC_LARGE_HISTOGRAM;
        recipe->never_waits = true;
        clc_recipe_set(recipe, "SLOTS", words / 2);
    }
}

static clcuda_status add_histogram(clc_job *job, const histogram *h, clcuda_element element,
                                   clc_recipe *recipe, const clc_args *rule) {
    clc_place in;
    clc_place out;
    CLC_TRY(clc_job_buffer(job, h->in, "input", CLC_READS, h->count, element.bytes, &in));
    /* Atomic additions read it too. */
    CLC_TRY(clc_job_buffer(job, h->out, "output", CLC_UPDATES, h->bins, sizeof(uint64_t), &out));
    clc_recipe_type(recipe, "clc_input", element);
    clc_recipe_set(recipe, "HALVES", clc_is_half(element));
    if (h->channels > 1) {
        clc_recipe_set(recipe, "CHANNELS", h->channels);
        clc_recipe_set(recipe, "COUNTED", h->counted);
    }
    choose_kernels(clc_info(job->batch.queue->context), h, element.bytes, recipe);
    recipe->count = h->count;
    recipe->offsets = in.offset;
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, recipe, &plan));
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(in), CLC_PLACE(out), CLC_U32(h->bins));
    clc_args_add(&args, rule->at, rule->count);
    if (plan.variant.serial)
        return add_serial_launches(&job->batch, plan, h, element.bytes, out, &args);

    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    if (plan.variant.single_pass)
        CLC_TRY(clc_batch_workspace(&job->batch, 0, &work, &tag));
    else
        CLC_TRY(clc_batch_zero(&job->batch, out, h->bins * sizeof(uint64_t)));
    const clc_spans spans = clc_plan_spans(&plan, h->count);
    CLC_ADD(&args, CLC_U64(h->count), CLC_U64(spans.length),
            work ? CLCUDA_ARG(work) : clcuda_arg_null());
    return clc_plan_launch(&job->batch, &plan, "clc_histogram", spans.groups, &args);
}

static clcuda_status even(clc_job *job, const histogram *h, clcuda_element element, double low,
                          double high) {
    clc_recipe recipe = {0};
    clc_args rule = {0};
    CLC_TRY(check_bins(h->bins));
    CLC_TRY(clc_job_element(job, element, "input"));
    CLC_TRY(clc_even_bins(clc_stock_of(clc_computed_as(element)), low, high, h->bins / h->counted,
                          &recipe, &rule));
    return add_histogram(job, h, element, &recipe, &rule);
}

static clcuda_status by_edges(clc_job *job, const histogram *h, clcuda_element element,
                              clcuda_buffer *edges) {
    clc_recipe recipe = {0};
    clc_args rule = {0};
    clc_place place;
    CLC_TRY(check_bins(h->bins));
    CLC_TRY(clc_job_element(job, element, "input"));
    CLC_TRY(clc_job_buffer(job, edges, "buffer of edges", CLC_READS, h->bins + h->counted,
                           element.bytes, &place));
    clc_recipe_set(&recipe, "BY_EDGES", true);
    CLC_ADD(&rule, CLC_PLACE(place));
    return add_histogram(job, h, element, &recipe, &rule);
}

static clcuda_status by_snippet(clc_job *job, const histogram *h, const clcuda_snippet *bin) {
    clc_recipe recipe = {0};
    clc_args rule = {.count = 1};
    CLC_TRY(check_bins(h->bins));
    CLC_TRY(clc_require_expression(bin, "the expression for the bin"));
    CLC_TRY(clc_job_snippet(job, bin, "input", &recipe, &rule.at[0]));
    clc_recipe_function(&recipe, "long clc_choose(clc_input x, ulong i, clc_argument arg)", "bin",
                        bin->expression);
    return add_histogram(job, h, bin->element, &recipe, &rule);
}

clcuda_status clcuda_histogram_even(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                    size_t count, size_t bins, clcuda_type type, double low,
                                    double high, clcuda_event **event) {
    CLC_RUN_JOB(even, HISTOGRAM, clcuda_element_of(type), low, high);
}

clcuda_status clcuda_histogram_edges(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *edges,
                                     clcuda_buffer *out, size_t count, size_t bins,
                                     clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(by_edges, HISTOGRAM, clcuda_element_of(type), edges);
}

clcuda_status clcuda_histogram_with(clcuda_queue *queue, clcuda_buffer *in, clcuda_buffer *out,
                                    size_t count, size_t bins, const clcuda_snippet *bin,
                                    clcuda_event **event) {
    CLC_RUN_JOB(by_snippet, HISTOGRAM, bin);
}

/* `h` comes with the count of pixels and the bins of one channel. */
static clcuda_status join_channels(histogram *h) {
    if (!h->counted || h->counted > h->channels)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%zu channels are to be counted, and a pixel has %zu; count at least one, "
                        "and at most all",
                        h->counted, h->channels);
    CLC_TRY(check_bins(h->bins));
    if (h->channels > INT32_MAX || h->counted > INT32_MAX / h->bins)
        return CLC_FAIL(CLCUDA_ERROR_LIMIT,
                        "%zu of %zu channels have %zu bins each, and the limit is %d channels, and "
                        "as many bins in all",
                        h->counted, h->channels, h->bins, INT32_MAX);
    if (h->count > SIZE_MAX / h->channels)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "the size of %zu pixels of %zu channels overflows", h->count, h->channels);
    h->count *= h->channels;
    h->bins *= h->counted;
    return CLCUDA_OK;
}

static clcuda_status channels_even(clc_job *job, histogram *h, clcuda_element element, double low,
                                   double high) {
    CLC_TRY(join_channels(h));
    return even(job, h, element, low, high);
}

static clcuda_status channels_by_edges(clc_job *job, histogram *h, clcuda_element element,
                                       clcuda_buffer *edges) {
    CLC_TRY(join_channels(h));
    return by_edges(job, h, element, edges);
}

static clcuda_status channels_by_snippet(clc_job *job, histogram *h, const clcuda_snippet *bin) {
    CLC_TRY(join_channels(h));
    return by_snippet(job, h, bin);
}

#define PIXELS (&(histogram){in, out, count, bins, channels, counted_channels})

clcuda_status clcuda_histogram_channels_even(clcuda_queue *queue, clcuda_buffer *in,
                                             clcuda_buffer *out, size_t count, size_t channels,
                                             size_t counted_channels, size_t bins, clcuda_type type,
                                             double low, double high, clcuda_event **event) {
    CLC_RUN_JOB(channels_even, PIXELS, clcuda_element_of(type), low, high);
}

clcuda_status clcuda_histogram_channels_edges(clcuda_queue *queue, clcuda_buffer *in,
                                              clcuda_buffer *edges, clcuda_buffer *out,
                                              size_t count, size_t channels,
                                              size_t counted_channels, size_t bins,
                                              clcuda_type type, clcuda_event **event) {
    CLC_RUN_JOB(channels_by_edges, PIXELS, clcuda_element_of(type), edges);
}

clcuda_status clcuda_histogram_channels_with(clcuda_queue *queue, clcuda_buffer *in,
                                             clcuda_buffer *out, size_t count, size_t channels,
                                             size_t counted_channels, size_t bins,
                                             const clcuda_snippet *bin, clcuda_event **event) {
    CLC_RUN_JOB(channels_by_snippet, PIXELS, bin);
}
