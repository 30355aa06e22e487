// Tasks. The thread that makes one runs it at once, which satisfies every dependence among siblings, and leaves
// nothing for taskwait or a taskgroup to wait for.
#include "base/job.h"
#include "base/report.h"
#include "base/units.h"
#include "openmp/team.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { TASK_FINAL = 0x2, TASK_HAS_DESTRUCTORS = 0x8, TASK_ALIGNMENT = 64 };
enum { TASKLOOP_GRAINSIZE = 1, TASKLOOP_NUM_TASKS = 2 };
// As in libomp, since each task starts with fresh firstprivate variables.
enum { DEFAULT_TASKS_PER_THREAD = 10 };

struct task;
typedef int32_t task_function(int32_t thread, struct task *task);

// As compiled code sees it. The task's private variables follow, and then the pointers to its shared ones.
struct task {
    void *shared_variables;
    task_function *body;
    int32_t part;
    task_function *destroy;
};

// Lies just before the task.
struct bookkeeping {
    _Alignas(TASK_ALIGNMENT) size_t own_bytes;
    size_t shared_bytes;
    int32_t flags;
    bool running, resumes;
    bool outer_in_final;
};

static PER_THREAD bool in_final;

static struct bookkeeping *books_of(struct task *task) { return (struct bookkeeping *)task - 1; }

EXPORT struct task *outgrow_task_new(int32_t flags, size_t own_bytes, size_t shared_bytes, task_function *body) {
    own_bytes = round_up(max_size(own_bytes, sizeof(struct task)), sizeof(void *));
    size_t bytes = round_up(sizeof(struct bookkeeping) + own_bytes + shared_bytes, TASK_ALIGNMENT);
    struct bookkeeping *books = aligned_alloc(TASK_ALIGNMENT, bytes);
    if (books == NULL) {
        fail("no room for a task of %s", size_text(bytes).text);
    }
    *books = (struct bookkeeping){.own_bytes = own_bytes, .shared_bytes = shared_bytes, .flags = flags};
    struct task *task = (struct task *)(books + 1);
    *task = (struct task){.shared_variables = (char *)task + own_bytes, .body = body};
    return task;
}

EXPORT void outgrow_task_begin(struct task *task) {
    books_of(task)->running = true;
    books_of(task)->outer_in_final = in_final;
    in_final |= (books_of(task)->flags & TASK_FINAL) != 0;
}

EXPORT void outgrow_task_end(struct task *task) {
    struct bookkeeping *books = books_of(task);
    while (books->resumes) {
        books->resumes = false;
        task->body(0, task);
    }
    in_final = books->outer_in_final;
    if ((books->flags & TASK_HAS_DESTRUCTORS) != 0) {
        task->destroy(0, task);
    }
    free(books);
}

EXPORT int32_t outgrow_task_run(struct task *task) {
    books_of(task)->resumes = true;
    if (!books_of(task)->running) { // otherwise an untied task is asking for its next part
        outgrow_task_begin(task);
        outgrow_task_end(task);
    }
    return 0;
}

static struct task *copy_of(struct task *pattern) {
    const struct bookkeeping *books = books_of(pattern);
    struct task *copy = outgrow_task_new(books->flags, books->own_bytes, books->shared_bytes, pattern->body);
    void *shared_variables = copy->shared_variables;
    memcpy(copy, pattern, books->own_bytes + books->shared_bytes);
    copy->shared_variables = shared_variables;
    return copy;
}

// `first` and `last` point into the pattern.
EXPORT void outgrow_taskloop(struct task *pattern, int64_t *first, int64_t *last, int64_t step, int32_t division,
                             int64_t amount, void (*finish_copy)(struct task *to, struct task *from, int32_t is_last)) {
    int64_t left = (*last - *first + step) / step;
    int64_t tasks = division == TASKLOOP_NUM_TASKS   ? amount
                    : division == TASKLOOP_GRAINSIZE ? left / (amount < 1 ? 1 : amount)
                                                     : (int64_t)DEFAULT_TASKS_PER_THREAD * self.size;
    for (tasks = tasks < 1 ? 1 : tasks; left > 0; tasks--) {
        int64_t count = ((left - 1) / tasks) + 1;
        *last = *first + ((count - 1) * step);
        struct task *task = copy_of(pattern);
        *first += count * step;
        left -= count;
        if (finish_copy != NULL) {
            finish_copy(task, pattern, left == 0);
        }
        outgrow_task_run(task);
    }
    outgrow_task_begin(pattern);
    outgrow_task_end(pattern);
}

// One thread runs all the tasks of a group in turn, so they can all work on the original.
EXPORT void *outgrow_task_reduction_item(void *original) { return original; }

EXPORT int omp_in_final(void) { return in_final; }
