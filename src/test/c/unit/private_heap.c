// The private heap's fixed addresses belong to the sanitizers here, and they check malloc's memory better anyway.
#include "base/private_heap.h"

#include <stdlib.h>

void *private_allocate(size_t size) { return malloc(size); }
void private_free(void *address) { free(address); }
