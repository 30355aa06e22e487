// Keeps the memory of one large copy for the next, as long as the program does not need the room. Fresh pages cost
// several times as much as the copying, and in a virtual machine more still. Any thread may call these.
#pragma once

#include <stddef.h>

// Addresses for so many bytes, in huge pages. They hold anything.
void *reserve_take(size_t bytes);

// `used` of them have been written.
void reserve_return(void *address, size_t bytes, size_t used);

// Gives the memory up if the budget has no room for it any more.
void reserve_trim(void);
