// Opens a file on all ranks, and returns it to rank 0.
//
// A file that is only read keeps its serial handle beside the parallel one. One that may be written has one at a time.
// While the ranks have it, an empty file in memory holds the place of its id, so that it gets the same one back.
#pragma once

#include "netcdf/variable.h"

// As far as can be told without trying. Says so once if it is the library that cannot.
bool sharing_is_possible(const struct file *file);

// These return false if the file stays serial.
bool sharing_begin_reading(struct file *file);
bool sharing_begin_writing(struct file *file);

// Leaves the file serial, complete and closed on the other ranks. Returns its failure.
int sharing_end(struct file *file);

// Prepares a serial call with one of the program's ids, and makes that the library's.
int sharing_end_for(int *ncid);

// Takes an outcome as in handles.h.
void sharing_note_write_error(struct file *file, int outcome);

// For checkpoints, of a writable file that is serial. A placeholder keeps the id between the second and the third.
bool sharing_survives_reopening(const struct file *file);
void sharing_close_serial(struct file *file);
void sharing_reopen_serial(struct file *file);

// Opens a file under a free id of the caller's choice. Without a path, it makes a placeholder.
int sharing_open_as(int id, const char *path, int mode);
