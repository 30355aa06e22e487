#include "trace/hardware.h"

#include "trace/recorder.h"

#include <cpuid.h>
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static PER_THREAD int descriptors[HARDWARE_COUNTERS];
static PER_THREAD bool counting;

// The kernel has no general name for L2's events. These are those of AMD's Zen, and of Intel's cores since Haswell.
static struct counter_choice usual_choice(int index) {
    unsigned unused = 0;
    unsigned vendor = 0;
    __get_cpuid(0, &unused, &vendor, &unused, &unused);
    bool amd = vendor == signature_AMD_ebx;
    const struct counter_choice usual[HARDWARE_COUNTERS] = {
        {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
        {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
        {true, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_RESULT_ACCESS << 16},
        {true, PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_RESULT_MISS << 16},
        {true, PERF_TYPE_RAW, amd ? 0xff64 : 0xff24},
        {true, PERF_TYPE_RAW, amd ? 0x0964 : 0x3f24}};
    return usual[index];
}

void hardware_start(const struct counter_choice choices[HARDWARE_COUNTERS]) {
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        struct counter_choice choice = choices[i].given ? choices[i] : usual_choice(i);
        struct perf_event_attr wanted = {.type = choice.type,
                                         .size = sizeof wanted,
                                         .config = choice.config,
                                         .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .exclude_kernel = 1,
                                         .exclude_hv = 1};
        descriptors[i] = (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
        counting |= descriptors[i] >= 0;
    }
}

void hardware_pause(void) {
    if (counting) {
        prctl(PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0);
    }
}

void hardware_resume(void) {
    if (counting) {
        prctl(PR_TASK_PERF_EVENTS_ENABLE, 0, 0, 0, 0);
    }
}

// Counters take turns if the processor has too few, so each is scaled to the whole time.
void hardware_record(uint64_t now) {
    if (!counting) {
        return;
    }
    struct {
        uint64_t count, enabled, running;
    } values[HARDWARE_COUNTERS] = {0};
    // All are read first, or the later ones would count the recording of the earlier, such as a fault on a new page.
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        if (descriptors[i] >= 0 && syscall(SYS_read, descriptors[i], &values[i], sizeof *values) != sizeof *values) {
            values[i].running = 0;
        }
    }
    for (int i = 0; i < HARDWARE_COUNTERS; i++) {
        if (values[i].running > 0) {
            uint64_t scaled = (uint64_t)((unsigned __int128)values[i].count * values[i].enabled / values[i].running);
            recorder_write((struct record){now, .first = scaled, .detail = (uint8_t)i, .kind = RECORD_COUNTER});
        }
    }
}
