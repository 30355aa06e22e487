#include "trace/metrics.h"

#include "base/private_heap.h"
#include "base/report.h"
#include "net/transport.h"
#include "os/machine.h"
#include "trace/counters.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

struct figures {
    uint64_t peak_bytes, faults, messages_sent, bytes_sent, weak_barriers, overlaps;
};

static FILE *file;

bool metrics_open(const char *path) {
    file = fopen(path, "we");
    if (file == NULL) {
        report_line("outgrow: error: cannot write OUTGROW_METRICS=%s: %s. Name a file in a directory that exists and "
                    "that you may write to.",
                    path, strerror(errno));
    }
    return file != NULL;
}

void metrics_write(double seconds) {
    struct figures own = {machine_peak_resident_bytes(), counters.faults,        counters.messages_sent,
                          counters.bytes_sent,           counters.weak_barriers, counters.overlaps};
    struct figures *all = private_allocate((size_t)job.ranks * sizeof own);
    transport_gather(&own, all, sizeof own);
    if (file != NULL) {
        // Whole numbers only: the program may have set a locale with a decimal comma.
        unsigned long microseconds = (unsigned long)(seconds * 1e6);
        fprintf(file, "{\n  \"version\": %d,\n  \"seconds\": %lu.%06lu,\n  \"ranks\": [\n", FORMAT_VERSION,
                microseconds / 1000000, microseconds % 1000000);
        for (int rank = 0; rank < job.ranks; rank++) {
            fprintf(file,
                    "    {\"peak_bytes\": %lu, \"faults\": %lu, \"messages_sent\": %lu, \"bytes_sent\": %lu, "
                    "\"weak_barriers\": %lu, \"overlaps\": %lu}%s\n",
                    all[rank].peak_bytes, all[rank].faults, all[rank].messages_sent, all[rank].bytes_sent,
                    all[rank].weak_barriers, all[rank].overlaps, rank + 1 < job.ranks ? "," : "");
        }
        fprintf(file, "  ]\n}\n");
        if (fclose(file) != 0) {
            report_line("outgrow: warning: the file named by OUTGROW_METRICS is incomplete: %s", strerror(errno));
        }
    }
    private_free(all);
}
