// The checkpoint directory. Every change to it is one rename, so a crash leaves it in order. Only the paths are for
// ranks other than 0.
//
//   generation-N/   manifest, and each rank's index and data files; unchanged data is a link to an older file
//   partial-N/      the same, while it is being written
//   undo-N/         each rank's journal, from the moment of generation N on
#pragma once

#include "os/disk.h"

#define STORE_LOCK "outgrow.lock"
#define GENERATION "generation-"
#define PARTIAL "partial-"
#define UNDO "undo-"

struct path_text store_path(const char *prefix, uint64_t number);
struct path_text store_index_path(const char *prefix, uint64_t number, int rank);
struct path_text store_data_path(const char *prefix, uint64_t number, int rank, uint64_t written_in);

// Of uint64_t, ascending.
struct buffer store_list(const char *prefix);

// The same for any of its directories, before the program starts. It stops the run rather than miss an entry.
struct buffer store_list_all(const char *directory, const char *prefix);

// Makes the directory, makes its name absolute, and locks it for as long as this process lives. If it cannot, it
// explains why.
bool store_claim(char directory[PATH_MAX]);

bool store_add_partial(uint64_t number);
bool store_add_journals(uint64_t number);

// Makes a partial generation the newest, and removes all but the one before it.
bool store_publish(uint64_t number);

// Removes those from `first` on, the newest first.
void store_remove_from(const char *prefix, uint64_t first);

// Says that the program's files need no putting back for the newest generation. That holds until the next journals are
// added, or it is taken back.
void store_settle(void);
void store_unsettle(void);
bool store_is_settled(void);

// Removes all that a run left.
void store_clear(void);

// As it was at the first call.
const char *store_working_directory(void);

// The directory for a rank's scratch files.
const char *store_scratch_directory(void);
