// Makes generations: has all ranks take a snapshot and write it in the background, and publishes it when they have.
#pragma once

#include "checkpoint/format.h"

// On every rank, before engine_start. Journals and generations are numbered on from `resumed`.
void saving_init(uint64_t resumed);

// The rest is for rank 0.

bool saving_is_busy(void);

// Waits until the last one is published or has failed. Returns false if it has failed.
bool saving_wait(void);

// While all other threads stand still, and the last one is done. Takes over the manifest.
void saving_start(struct buffer *manifest, const struct buffer *wanted);

// The last that this job has published, or else zero.
uint64_t saving_published(void);
enum checkpoint_kind saving_published_kind(void);

// At the end of the run: ends the journal, and syncs the files that it covered.
void saving_sync_files(void);
