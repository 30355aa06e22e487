#include "trace/counters.h"

struct counters counters;
