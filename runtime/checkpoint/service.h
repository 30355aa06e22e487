// What a rank's life needs of checkpoints, in the order of the calls. docs/checkpoints.md says how they work.
//
//   triggers.c    when                    pauses.c       stops the threads       process.c     rank 0's own state
//   saving.c      makes a generation      snapshot.c     one rank's part         packing.c     data files
//   store.c       the directory           format.c       manifests, indexes      holdings.c    what is at home
//   recovery.c    picks a generation      loading.c      brings its data back    rollback.c    and the program's files
//   objects.c     what the program marks  transactions.c                         unsavable.c   what cannot be saved
#pragma once

#include "base/settings.h"
#include "base/units.h"

// Before any constructor.
void checkpoint_prepare_process(char **environment);

// On rank 0. Explains on standard error why the directory cannot be used.
bool checkpoint_accepts(struct settings *wanted);

// How the job is to be set up.
struct outset {
    bool may_start;
    bool resumes; // a whole process, rather than running the program from its start
    struct range stack_zone;
    int cores; // as the program knows them; zero if it does not yet
    double elapsed_seconds;
};

// On all ranks together, when they have the settings.
struct outset checkpoint_recover(uint64_t fingerprint, char **arguments);

// Before engine_start. `stop` ends the job without running anything more of the program.
void checkpoint_init(void (*stop)(int status));

// On the main thread, before the program runs. If the job resumes, this does not return.
void checkpoint_enter_program(void);

// When the program has ended, and its files are closed.
void checkpoint_finish(int status);
