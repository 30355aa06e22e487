#pragma once

#include <stddef.h>

struct particle {
    int id;
    double position[3];
};

extern struct particle shared_particles[4];

void *checked_malloc(size_t bytes);
void *with_header(size_t count, size_t size);
void allocate_into(void *pointer, size_t bytes);
void *from_pool(size_t bytes);
void *recycled(size_t bytes);
void *with_three(size_t x, size_t y, size_t z, size_t size);
