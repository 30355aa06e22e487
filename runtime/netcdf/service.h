// What a rank's life needs of the netCDF layer. That is linked only into programs that use netCDF.
//
// Rank 0 opens every file with the serial interface, and makes every call that is not a large transfer. So ids,
// statuses and formats are the serial library's. For a large transfer all ranks open the file in parallel.
//
//   call.c, *_calls.c     replace netCDF's functions     sharing.c, handles.c  switch between serial and parallel
//   file.c                what is known of open files    request.c             a data call, whatever its shape
//   variable.c, survey.c  and of their variables         tiles.c, owners.c     divide it among the ranks
//   definitions.c         ends define mode               transfer.c            moves it
//   storage.c, chunks.c   apply OUTGROW_COMPRESS         fills.c               writes fill values only where they stay
//   copying.c             nc_copy_var                    resumption.c          carries files across a checkpoint
//   results.c             shares the strings and lists that were read
//   hdf5.c, classic.c     what netCDF does not tell about the two formats
#pragma once

#include "base/settings.h"
#include "os/disk.h"

#ifdef WITH_NETCDF

// On every rank. Before MPI starts, or HDF5 would arrange to close down with it.
void netcdf_load(void);

// On rank 0. Explains on standard error what the library cannot do.
bool netcdf_accepts(const struct settings *wanted);

// Before engine_start.
void netcdf_init(void);

// When the program has ended. Returns whether it must count as failed.
bool netcdf_close_all(void);

// For checkpoints, on rank 0. The first tells what keeps the open files from being saved, and is empty if nothing does.
// Then the next two enclose the saving; netcdf_set_aside returns whether all files are whole.
struct path_text netcdf_obstacle(void);
bool netcdf_set_aside(struct buffer *state);
void netcdf_take_up(void);
void netcdf_restore(struct reader state);

// For a checkpoint of marked data: makes the files whole. Tells of one that cannot be, and is empty if all are.
struct path_text netcdf_sync_all(void);

#else

static inline void netcdf_load(void) {}
static inline bool netcdf_accepts(const struct settings *wanted) { return wanted != NULL; }
static inline void netcdf_init(void) {}
static inline bool netcdf_close_all(void) { return false; }

static inline struct path_text netcdf_obstacle(void) { return (struct path_text){""}; }
static inline bool netcdf_set_aside(struct buffer *state) { return state != NULL; }
static inline void netcdf_take_up(void) {}
static inline struct path_text netcdf_sync_all(void) { return (struct path_text){""}; }
static inline void netcdf_restore(struct reader state) { (void)state; }

#endif
