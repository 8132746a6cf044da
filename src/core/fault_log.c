#include "core/handles.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PAGE_ENTRIES = 256,
    MOST_UNDER_WAY = 256, /* on one queue */
    MOST_FAULTY = 1024,   /* beyond these, an entry stands for several launches */
    EXIT_PATIENCE_SECONDS = 10
};

typedef struct clc_log_page {
    struct clc_log_page *next;
    void *pinned, *records;
    clc_log_entry entries[PAGE_ENTRIES];
} page;

static clc_mutex logs_lock = CLC_MUTEX_INIT; /* guards the list, and keeps its contexts alive */
static clc_list logs;

void clc_checks_release(clc_checks *checks) {
    if (!checks || !clc_drop(&checks->references))
        return;
    clc_arena_free(&checks->arena);
    free(checks);
}

/* ---- Entries. The caller holds the log's lock. ---- */

static clc_log_entry *entry_at(clc_link *link) {
    return CLC_MEMBER(link, clc_log_entry, link);
}

/* The body may remove the entry. */
#define EACH_ENTRY(entry, log)                                                                     \
    for (clc_log_entry * (entry), *next_ = entry_at((log)->entries.first);                         \
         ((entry) = next_) != NULL && (next_ = entry_at((entry)->link.next), true);)

static clc_mark *mark_on(const clc_log_entry *entry, const clc_timeline *timeline) {
    for (size_t i = 0; i < entry->mark_count; i++)
        if (entry->marks[i].timeline == timeline)
            return &entry->marks[i];
    return NULL;
}

static bool comes_before(const clc_log_entry *entry, clc_mark mark) {
    const clc_mark *own = mark_on(entry, mark.timeline);
    return own && own->serial <= mark.serial;
}

static clcuda_status make_room_for_mark(clc_log_entry *entry) {
    if (entry->mark_count < entry->mark_room)
        return CLCUDA_OK;
    const size_t room = 2 * entry->mark_room + 2;
    clc_mark *marks = realloc(entry->marks, room * sizeof *marks);
    if (!marks)
        return CLC_NO_MEMORY();
    entry->marks = marks;
    entry->mark_room = room;
    return CLCUDA_OK;
}

static void make_spare(clc_fault_log *log, clc_log_entry *entry) {
    clc_checks_release(entry->checks);
    entry->checks = NULL;
    entry->mark_count = 0;
    clc_list_append(&log->spares, &entry->link);
}

static void drop(clc_fault_log *log, clc_log_entry *entry) {
    clc_list_remove(&log->entries, &entry->link);
    log->count--;
    make_spare(log, entry);
}

/* An earlier entry with a fault, which every wait for this one would report too, or NULL. */
static clc_log_entry *find_stand_in(const clc_log_entry *entry) {
    for (clc_link *link = entry->link.previous; link; link = link->previous) {
        clc_log_entry *earlier = entry_at(link);
        bool suits = !earlier->is_under_way;
        for (size_t i = 0; suits && i < entry->mark_count; i++)
            suits = comes_before(earlier, entry->marks[i]);
        if (suits)
            return earlier;
    }
    return NULL;
}

/* For a launch that has completed. True if the entry stays, for its fault. */
static bool settle(clc_fault_log *log, clc_log_entry *entry) {
    if (!entry->is_under_way)
        return true;
    const bool has_fault = entry->record->site;
    entry->is_clear = entry->is_enqueued && !has_fault;
    entry->is_under_way = false;
    log->under_way--;
    entry->marks->timeline->checked_launches--;
    clc_log_entry *stand_in =
        has_fault && log->count - log->under_way > MOST_FAULTY ? find_stand_in(entry) : NULL;
    if (stand_in)
        stand_in->launches += entry->launches;
    if (has_fault && !stand_in)
        return true;
    drop(log, entry);
    return false;
}

static void settle_completed(clc_fault_log *log) {
    EACH_ENTRY(entry, log) {
        if (entry->is_under_way &&
            entry->marks->serial <= atomic_load(&entry->marks->timeline->completed))
            (void)settle(log, entry);
    }
}

/* ---- Messages ---- */

typedef struct {
    clc_text first;
    uint64_t launches;
} account;

static void add_to_account(account *all, const clc_log_entry *entry) {
    if (!all->launches)
        clc_explain_kernel_fault(&entry->checks->table, entry->record, entry->kernel, &all->first);
    all->launches += entry->launches;
}

static const char *finish_account(account *all) {
    const uint64_t others = all->launches - 1;
    if (others)
        clc_text_format(&all->first, "; %" PRIu64 " other launch%s had faults too", others,
                        others == 1 ? "" : "es");
    return all->first.failed ? "a kernel had a fault, and there is no memory to describe it"
                             : clc_text_string(&all->first);
}

static void print_account(account *all) {
    if (all->launches)
        (void)fprintf(stderr, "clcuda: no call waited for this launch: %s [%s]\n",
                      finish_account(all), clcuda_status_name(CLCUDA_ERROR_KERNEL_FAULT));
    clc_text_free(&all->first);
}

/* ---- The process's exit ---- */

static bool completes_by(const clcuda_context *context, clc_timeline *timeline, double deadline) {
    const clc_backend *backend = context->backend;
    const clc_mark now = clc_mark_now(timeline);
    clc_native_event marker;
    if (clc_seconds() >= deadline || backend->submit(timeline->native, NULL, 0, &marker))
        return false;
    bool has_passed = false;
    (void)backend->flush(timeline->native);
    while (!backend->event_poll(context->native, &marker, &has_passed) && !has_passed &&
           clc_seconds() < deadline)
        clc_thread_pause(true);
    backend->event_destroy(context->native, &marker);
    if (has_passed)
        clc_timeline_reach(timeline, now.serial);
    return has_passed;
}

static void print_all(clcuda_context *context, double deadline) {
    clc_fault_log *log = &context->fault_log;
    account all = {0};
    clc_lock(&log->lock);
    EACH_ENTRY(entry, log) {
        if (entry->is_under_way && clc_timeline_is_busy(entry->marks->timeline))
            (void)completes_by(context, entry->marks->timeline, deadline);
    }
    settle_completed(log);
    EACH_ENTRY(entry, log) {
        if (!entry->is_under_way && !entry->is_printed)
            add_to_account(&all, entry);
        entry->is_printed = !entry->is_under_way;
    }
    clc_unlock(&log->lock);
    print_account(&all);
}

static void print_at_exit(void) {
    static double deadline;
    if (clc_in_forked_child())
        return;
    clc_lock(&logs_lock);
    if (deadline == 0)
        deadline = clc_seconds() + EXIT_PATIENCE_SECONDS;
    for (clc_link *link = logs.first; link; link = link->next)
        print_all(CLC_MEMBER(link, clcuda_context, fault_log.among_logs), deadline);
    clc_unlock(&logs_lock);
}

/* ---- Launches ---- */

static clcuda_status add_page(clcuda_context *context) {
    static clc_exit_hook hook = {.run = print_at_exit};
    clc_fault_log *log = &context->fault_log;
    page *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    const clcuda_status status = context->backend->pinned_create(
        context->native, PAGE_ENTRIES * sizeof(clc_fault_record), &made->pinned, &made->records);
    if (status) {
        free(made);
        return status;
    }
    clc_before_exit(&hook);
    clc_lock(&logs_lock);
    if (!clc_list_has(&logs, &log->among_logs))
        clc_list_append(&logs, &log->among_logs);
    clc_unlock(&logs_lock);
    clc_lock(&log->lock);
    made->next = log->pages;
    log->pages = made;
    for (size_t i = 0; i < PAGE_ENTRIES; i++) {
        made->entries[i].record = (clc_fault_record *)made->records + i;
        make_spare(log, &made->entries[i]);
    }
    clc_unlock(&log->lock);
    return CLCUDA_OK;
}

/* The one that was used last, which is likely to have its memory, and that clear. */
static clc_log_entry *take_spare(clc_fault_log *log) {
    clc_lock(&log->lock);
    if (!log->spares.last)
        settle_completed(log);
    clc_log_entry *entry = entry_at(log->spares.last);
    if (entry)
        clc_list_remove(&log->spares, &entry->link);
    clc_unlock(&log->lock);
    return entry;
}

clcuda_status clc_fault_log_take(clcuda_context *context, const clc_launch *launch,
                                 clc_list *taken) {
    clc_log_entry *entry = NULL;
    while ((entry = take_spare(&context->fault_log)) == NULL)
        CLC_TRY(add_page(context));
    clc_list_append(taken, &entry->link);
    *entry->record = (clc_fault_record){0};
    entry->is_enqueued = entry->is_printed = false;
    entry->launches = 1;
    CLC_TRY(make_room_for_mark(entry));
    if (!entry->memory)
        CLC_TRY(context->backend->memory_create(context->native, CLC_CHECK_BYTES,
                                                CLCUDA_BUFFER_READ_WRITE, NULL, &entry->memory));
    clc_retain(&launch->checks->references);
    entry->checks = launch->checks;
    entry->kernel = launch->name;
    return CLCUDA_OK;
}

void clc_fault_log_add(clcuda_context *context, clc_list *taken, clc_mark mark) {
    clc_fault_log *log = &context->fault_log;
    clc_lock(&log->lock);
    for (clc_log_entry *entry; (entry = entry_at(taken->first)) != NULL;) {
        clc_list_remove(taken, &entry->link);
        if (!entry->checks) {
            make_spare(log, entry);
            continue;
        }
        entry->marks[entry->mark_count++] = mark;
        entry->is_under_way = true;
        clc_list_append(&log->entries, &entry->link);
        log->count++;
        log->under_way++;
        mark.timeline->checked_launches++;
    }
    clc_unlock(&log->lock);
}

void clc_fault_log_catch_up(clcuda_context *context, clc_timeline *timeline) {
    if (timeline->checked_launches < MOST_UNDER_WAY)
        return;
    const clc_fault cause = *clc_pending_fault();
    clc_timeline_await(context, timeline);
    *clc_pending_fault() = cause;
    clc_lock(&context->fault_log.lock);
    settle_completed(&context->fault_log);
    clc_unlock(&context->fault_log.lock);
}

/* ---- Waits ---- */

clcuda_status clc_fault_log_order(clcuda_context *context, clc_mark earlier, clc_mark later) {
    clc_fault_log *log = &context->fault_log;
    if (!log->count)
        return CLCUDA_OK;
    clcuda_status status = CLCUDA_OK;
    clc_lock(&log->lock);
    EACH_ENTRY(entry, log) {
        if (status || !comes_before(entry, earlier) || mark_on(entry, later.timeline))
            continue;
        status = make_room_for_mark(entry);
        if (!status)
            entry->marks[entry->mark_count++] = later;
    }
    clc_unlock(&log->lock);
    return status;
}

clcuda_status clc_fault_log_report(clcuda_context *context, const clc_mark *marks, size_t count) {
    clc_fault_log *log = &context->fault_log;
    if (!log->count)
        return CLCUDA_OK;
    account all = {0};
    clc_lock(&log->lock);
    EACH_ENTRY(entry, log) {
        bool was_awaited = false;
        for (size_t i = 0; i < count; i++)
            was_awaited |= comes_before(entry, marks[i]);
        if (was_awaited && settle(log, entry)) {
            add_to_account(&all, entry);
            drop(log, entry);
        }
    }
    clc_unlock(&log->lock);
    const clcuda_status status =
        all.launches ? CLC_FAIL(CLCUDA_ERROR_KERNEL_FAULT, "%s", finish_account(&all)) : CLCUDA_OK;
    clc_text_free(&all.first);
    return status;
}

void clc_fault_log_forget(clcuda_context *context, const clc_timeline *timeline) {
    clc_fault_log *log = &context->fault_log;
    if (!log->count)
        return;
    account all = {0};
    clc_lock(&log->lock);
    EACH_ENTRY(entry, log) {
        clc_mark *mark = mark_on(entry, timeline);
        if (!mark || (mark == entry->marks && !settle(log, entry)))
            continue;
        *mark = entry->marks[--entry->mark_count];
        if (entry->mark_count)
            continue;
        if (!entry->is_printed)
            add_to_account(&all, entry);
        drop(log, entry);
    }
    clc_unlock(&log->lock);
    print_account(&all);
}

void clc_fault_log_close(clcuda_context *context) {
    clc_fault_log *log = &context->fault_log;
    clc_lock(&logs_lock);
    clc_list_remove(&logs, &log->among_logs);
    clc_unlock(&logs_lock);
    for (page *next; log->pages; log->pages = next) {
        for (size_t i = 0; i < PAGE_ENTRIES; i++) {
            const clc_log_entry *entry = &log->pages->entries[i];
            if (entry->memory)
                context->backend->memory_destroy(context->native, entry->memory);
            free(entry->marks);
        }
        context->backend->pinned_destroy(context->native, log->pages->pinned, log->pages->records);
        next = log->pages->next;
        free(log->pages);
    }
    clc_mutex_destroy(&log->lock);
}
