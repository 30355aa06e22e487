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

// A plugin offers one filter.
#ifdef PLUGIN_FILTER
EXPORT int H5PLget_plugin_type(void) { return PLUGIN_FILTER() != NULL ? 0 : -1; }
EXPORT const void *H5PLget_plugin_info(void) { return PLUGIN_FILTER(); }
#endif
