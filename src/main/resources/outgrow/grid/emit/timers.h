#ifndef GRID_TIMERS
#define GRID_TIMERS
extern double omp_get_wtime(void);

struct grid_timer {
    const char *name;
    long calls;
    double seconds, bytes;
    struct grid_timer *next;
};

static struct grid_timer *grid_timers;

static void grid_report(void) {
    extern int(dprintf)(int, const char *, ...);
    for (const struct grid_timer *timer = grid_timers; timer != 0; timer = timer->next) {
        /* %f would follow the program's locale. */
        long micro = (long)(timer->seconds * 1e6 + 0.5);
        long rate = timer->seconds > 0 ? (long)(timer->bytes / timer->seconds / 1e7 + 0.5) : 0;
        (dprintf)(2, "outgrow: loop %s: %ld calls, %ld.%06ld s, %ld.%02ld GB/s\n", timer->name, timer->calls,
                  micro / 1000000, micro % 1000000, rate / 100, rate % 100);
    }
}

__attribute__((unused)) static void grid_record(struct grid_timer *timer, double start, double bytes) {
    extern int atexit(void (*)(void));
    timer->seconds += omp_get_wtime() - start;
    timer->bytes += bytes;
    if (grid_timers == 0) {
        atexit(grid_report);
    }
    struct grid_timer **place = &grid_timers;
    if (timer->calls++ == 0) {
        while (*place != 0) {
            place = &(*place)->next;
        }
        *place = timer;
    }
}
#endif
