// The format of an undo journal: what files held before one rank changed them. docs/checkpoint-format.md describes it.
#pragma once

#include "base/units.h"

#define JOURNAL_MAGIC "OGU\1"
#define JOURNAL_MOST_BYTES (16 * MIB)

// A file among the journals, with the working directory of their run.
#define JOURNAL_PLACE "directory"

// With a rank's number, an empty file that is made after its journal, so that the journal would be missed.
#define JOURNAL_WITNESS "witness-"

// Its presence among the journals says that one of them lacks something.
#define JOURNAL_IS_INCOMPLETE "incomplete"

enum { WAS_ABSENT, HAD_SIZE, HAD_BYTES, WAS_DIRECTORY, WAS_LINK };

// Followed by the path, with its zero, and the bytes. It is on the disk before the change is made, and before the next
// record is written.
struct record {
    char magic[4];
    uint32_t checksum; // of all that follows
    uint32_t kind, mode;
    uint32_t path_bytes, data_bytes;
    uint64_t number;        // the file's size, or the offset of the bytes
    uint64_t meeting, time; // which order the records of different ranks
};
