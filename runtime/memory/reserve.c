#include "memory/reserve.h"

#include "memory/budget.h"
#include "os/mapping.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *kept;
static _Atomic size_t kept_bytes;

static struct range bytes_from(const char *address, size_t bytes) {
    return (struct range){(uintptr_t)address, (uintptr_t)address + bytes};
}

static void replace(char *address, size_t bytes) {
    pthread_mutex_lock(&lock);
    if (kept != NULL) {
        mapping_release(kept, kept_bytes);
    }
    kept = address;
    kept_bytes = bytes;
    pthread_mutex_unlock(&lock);
}

void *reserve_take(size_t bytes) {
    pthread_mutex_lock(&lock);
    char *address = mapping_grow(kept, kept_bytes, bytes);
    kept = NULL;
    kept_bytes = 0;
    pthread_mutex_unlock(&lock);
    mapping_use_huge_pages(bytes_from(address, bytes), true);
    return address;
}

void reserve_return(void *address, size_t bytes, size_t used, bool firmly) {
    used = min_size(round_up(used + 1, BLOCK_BYTES), bytes);
    mapping_release((char *)address + used, bytes - used);
    if (!firmly) {
        mapping_offer(bytes_from(address, used));
    }
    replace(address, used);
}

void reserve_trim(void) {
    if (kept_bytes > 0 && budget_room() < (ptrdiff_t)kept_bytes) {
        replace(NULL, 0);
    }
}
