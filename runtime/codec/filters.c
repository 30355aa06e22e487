#include "codec/filters.h"

#include <stdlib.h>

size_t filter_finish(void *result, size_t room, size_t used, size_t *capacity, void **bytes) {
    free(used == 0 ? result : *bytes);
    if (used > 0) {
        *bytes = result;
        *capacity = room;
    }
    return used;
}

void filters_register(int (*register_filter)(const void *)) {
    const struct filter_class *all[] = {bounded_filter(), zstd_filter(), bzip2_filter(), blosc_filter()};
    for (size_t i = 0; i < sizeof all / sizeof(const struct filter_class *); i++) {
        if (all[i] != NULL) {
            register_filter(all[i]);
        }
    }
}

// A plugin offers one filter.
#ifdef PLUGIN_FILTER
EXPORT int H5PLget_plugin_type(void) { return PLUGIN_FILTER() != NULL ? 0 : -1; }
EXPORT const void *H5PLget_plugin_info(void) { return PLUGIN_FILTER(); }
#endif
