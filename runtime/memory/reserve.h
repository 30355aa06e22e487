// Keeps the memory of one large copy for the next, as long as the program does not need the room. Fresh pages cost
// several times as much as the copying, and in a virtual machine more still. Any thread may call these.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Addresses for so many bytes, in huge pages. They hold anything.
void *reserve_take(size_t bytes);

// `used` of them have been written. The system may take them, unless they are kept firmly; some systems take idle pages
// within seconds, without any need.
void reserve_return(void *address, size_t bytes, size_t used, bool firmly);

// Gives the memory up if the budget has no room for it any more.
void reserve_trim(void);
