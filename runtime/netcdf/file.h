// The files that the program has open. Rank 0 only.
#pragma once

#include "base/buffer.h"
#include "netcdf/library.h"
#include "os/disk.h"

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

// The low bits of an id are the group's, and the others the file's.
enum { GROUP_BITS = 0xffff };

struct file {
    int id;
    int mode; // as given to nc_open or nc_create
    char *given_path;
    char *path; // absolute; null if it is not a plain file of a format that can be shared
    dev_t device;
    ino_t inode;
    const char *place; // where it was opened
    bool hdf5, writable, was_created;
    bool stays_serial;
    bool is_defining, has_renamed;
    bool is_lost; // the library has failed to close it, and would crash if it tried again
    bool is_closing;
    int tracker; // a descriptor that follows a writable file while the serial handle is closed
    int failure; // once it is set, every call returns it

    enum { SERIAL, READ_TOGETHER, WRITTEN_TOGETHER } sharing;
    int fill_mode;    // kept while the serial handle is closed
    uint64_t digest;  // of its names and ids, likewise
    int small_writes; // in a row
    size_t records;   // of a classic file that is written together

    struct buffer groups;        // of int: the library's bits for each group that the program knows; empty if the same
    struct buffer new_variables; // of struct new_variable, while in define mode
    struct buffer variables;     // of struct variable, while it is written together
    struct buffer datasets;      // see hdf5.c
    struct buffer offsets;       // see classic.c
};

struct file *file_new(const char *path, int mode, bool writable);
void file_note_opened(struct file *file, int id);
void file_free(struct file *file);

// Null if the id is not of an open file.
struct file *file_find(int ncid);

// Steps through the open files, from null to null.
struct file *file_next(const struct file *previous);

// Whether a path leads to this file.
bool file_is_at(const struct file *file, const char *path);

// Reopening a file may number its groups anew. These translate between the program's ids and the library's.
int file_library_id(const struct file *file, int ncid);
int file_program_id(const struct file *file, int ncid);

// The file is about to be reopened, which numbers the groups in this order.
void file_renumber_groups(struct file *file, const struct buffer *ncids);
