// The files that the program has open, while checkpoints are on. Until descriptors_watch, all of this does nothing.
//
// A descriptor gets a number that MPI will not have taken when a later process starts, and a stream gets a fixed
// address. So the buffers of Fortran and C++, which are in shared memory, fit the files when those are opened again.
#pragma once

#include "base/buffer.h"
#include "base/job.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

// Set while a library with a private heap works on the program's files. It must reopen them itself.
extern PER_THREAD bool library_has_files;

void descriptors_watch(void);

// MPI runs under the engine's lock, and its own files must be left alone. These go around each time that it has
// one open for the program. Both need that lock.
void descriptors_expect(ino_t inode);
void descriptors_stop_expecting(ino_t inode);

// Whether what the calling thread does to a file is the program's doing.
bool descriptors_concern_program(void);

// What the calling thread opens next is standard input, output or error by another name.
void descriptors_expect_standard(int file);

// Each takes the result of a call that opens a file, and returns what the program is to get.
int descriptors_adopt(int file);
int descriptors_adopt_copy(int copy, int original, bool may_renumber);

// Before and after one that makes a stream.
void descriptors_prepare_stream(void);
FILE *descriptors_adopt_stream(FILE *stream);

// The first two come before a file is closed, and the last after.
void descriptors_forget(int file);
void descriptors_forget_stream(FILE *stream);
void descriptors_free_stream(const FILE *stream);

// `offset` may be AT_FILE_POSITION. A size of SIZE_MAX stands for cutting the file off there.
void descriptors_before_write(int file, off_t offset, size_t size);

// The C library's own writes cannot be seen, so this provides for all from the stream's position on.
void descriptors_before_stream_writes(FILE *stream);

void descriptors_note_read(int file, ssize_t count);

// Whenever a new journal has begun.
void descriptors_provide_for_streams(void);
