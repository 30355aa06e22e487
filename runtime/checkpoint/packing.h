// Data files: pieces end to end, each compressed if that pays.
#pragma once

#include "checkpoint/format.h"

struct packer {
    int file, error;
    char *bytes;
    size_t used, flushed;
    size_t bytes_to_compress;
    unsigned to_skip, skipped_last;
    void *compressor;
};

// Compressing takes a core from the program, so it stops after so many bytes.
struct packer packer_open(const char *path, size_t bytes_to_compress);

// Sets the piece's offset, stored size and checksum.
void packer_add(struct packer *packer, struct piece *piece, const void *bytes);

// Returns when the disk has it all: zero, or the number of the first error.
int packer_close(struct packer *packer);

// Returns what is wrong with the piece, or null. Without `into` it only checks.
const char *piece_read(int file, const struct piece *piece, void *into);
