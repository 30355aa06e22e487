// What descriptors.c knows of each number, for reopening.c.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Plus its number, this is the opening of a copy of standard input, output or error.
#define STANDARD_OPENING (UINT64_MAX - 2)

struct descriptor {
    FILE *stream;
    uint64_t opening; // the same for copies of one descriptor; zero unless the program's own code has it
    bool is_watched;  // its writes go into the journal
};

extern struct descriptor *descriptors;
extern atomic_int descriptors_end;

// What read() has taken from standard input.
extern _Atomic int64_t descriptors_input_bytes;

// Takes a stream's address, so that the next stream that is made lies there.
void descriptors_place_stream(FILE *address);

// Enters a descriptor under the number that it has.
void descriptors_enter(int file, FILE *stream, uint64_t opening);

// As the program sees it.
off_t descriptors_position(int file, FILE *stream);
