#include "base/settings.h"

#include "base/units.h"
#include "check.h"

#include <string.h>

static struct settings got;

static bool accepts(char *entry) {
    got = (struct settings){0};
    return settings_read((char *[]){entry, NULL}, &got);
}

int main(void) {
    CHECK(accepts("OUTGROW_MEMORY=4G") && got.memory_bytes == 4 * GIB);
    CHECK(accepts("OUTGROW_MEMORY= 1.5 GiB\r") && got.memory_bytes == 1536 * MIB);
    CHECK(accepts("OUTGROW_MEMORY=512mb") && got.memory_bytes == 512 * MIB);
    CHECK(accepts("OUTGROW_MEMORY=1000") && got.memory_bytes == 1000);
    CHECK(accepts("OUTGROW_MEMORY=") && got.memory_bytes == 0);
    CHECK(accepts("OMP_STACKSIZE=2048") && got.stack_bytes == 2 * MIB);
    CHECK(accepts("OMP_NUM_THREADS=4,2") && got.threads_per_rank == 4);
    CHECK(accepts("OMP_SCHEDULE=monotonic:Dynamic, 8") && got.schedule.kind == KIND_DYNAMIC && got.schedule.chunk == 8);
    CHECK(accepts("OMP_SCHEDULE= Monotonic : GUIDED ") && got.schedule.kind == KIND_GUIDED && got.schedule.monotonic);
    CHECK(accepts("OMP_SCHEDULE=nonmonotonic:static,5000000") && !got.schedule.monotonic &&
          got.schedule.chunk == 5000000);
    CHECK(!accepts("OMP_SCHEDULE=monotone:dynamic") && !accepts("OMP_SCHEDULE=monotonic dynamic"));
    CHECK(accepts("OMP_THREAD_LIMIT=2147483647") && got.thread_limit_per_rank == INT_MAX);
    CHECK(accepts("OUTGROW_PAGES= mprotect\r") && got.pages == PAGES_MPROTECT);
    CHECK(accepts("OUTGROW_METRICS=\tl'été 1.json \r") && strcmp(got.metrics_path, "l'été 1.json") == 0);
    CHECK(accepts("OUTGROW_CHECKPOINT=\r") && got.checkpoint_directory[0] == '\0');
    CHECK(accepts("OUTGROW_COMPRESS= u:zstd\r") && strcmp(got.compression_rules, "u:zstd\r") == 0);
    CHECK(accepts("OUTGROW_COUNTERS=cycles=0:0,\tl2-misses=4:0x3f24\r") && got.counters[5].config == 0x3f24);
    CHECK(accepts("OUTGROW_COMPRESS=u:zstd,zstd,zstd,zstd,zstd,shuffle"));
    CHECK(!accepts("OUTGROW_COMPRESS=u:zstd,zstd,zstd,zstd,zstd,zstd"));
    CHECK(accepts("OMP_NUM_THREADS=1024") && !accepts("OMP_NUM_THREADS=1025"));
    CHECK(accepts("OUTGROW_CLANG=anything") && accepts("OUTGROWN=1") && accepts("no equals sign"));

    static char *const refused[] = {"OUTGROW_MEMORY=lots", "OUTGROW_MEMORY=-1G",     "OUTGROW_MEMORY=4GG",
                                    "OUTGROW_MEMORY=nan",  "OUTGROW_TEAM=0",         "OUTGROW_TEAM=2,2",
                                    "OUTGROW_TEAM=2.5",    "OUTGROW_PAGES=none",     "OMP_SCHEDULE=static,",
                                    "OUTGROW_=1",          "OUTGROW_TEAM=4294967297"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        CHECK(!accepts(refused[i]));
    }
    return 0;
}
