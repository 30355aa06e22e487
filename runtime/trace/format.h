// One rank's trace file, as docs/trace-format.md describes it: a header, then chunks of records.
#pragma once

#include <stdint.h>

#define TRACE_MAGIC "OGTRACE"
enum { TRACE_VERSION = 1, TRACE_CHUNK_BYTES = 128 << 10 };

enum trace_origin { TRACE_OF_OUTGROW, TRACE_OF_MPI };

// It is kept up to date in place. Times are in ns from the start of the job.
struct trace_header {
    char magic[8];
    uint32_t version, origin, rank, ranks;
    uint64_t header_bytes; // after `sent`, text fills them: the host's name, and a line for each loaded file
    uint64_t run;          // the same in all files of one job
    uint64_t finished_at, full_at;
    _Atomic uint64_t faults;
    _Atomic uint64_t data_bytes; // of all moves, recorded or not
    struct trace_totals {
        _Atomic uint64_t messages, bytes;
    } sent[];
};

enum record_kind {
    RECORD_NONE,
    RECORD_THREAD,
    RECORD_FORK,
    RECORD_BARRIER,
    RECORD_LOOP,
    RECORD_LOOP_END,
    RECORD_PAGE_WAIT,
    RECORD_LOCK,
    RECORD_FILE_WAIT,
    RECORD_CALL,
    RECORD_SEND,
    RECORD_RECEIVE,
    RECORD_COLLECTIVE,
    RECORD_FAULT,
    RECORD_MOVE,
    RECORD_TOUCH,
    RECORD_SAMPLE,
    RECORD_ALLOCATE,
    RECORD_FREE,
    RECORD_NAME,
    RECORD_TEXT,
    RECORD_FRAMES,
    RECORD_WORK,
    RECORD_ACCESSES,
    RECORD_COUNTER,
    RECORD_END
};

// The details of forks and barriers, of page waits, and of moves.
enum { IS_GATHERED = 1, IS_CLOSING = 2 };
enum { IS_FIRST_TOUCH = 1 };
enum move_kind { MOVE_PAGES, MOVE_FRESH_PAGES, MOVE_CHANGES, MOVE_RELAYED_CHANGES, MOVE_STARTS_MESSAGE = 4 };
// Above these bits, a fault's or move's detail says that it stands for 2^n.
enum { SAMPLING_SHIFT = 3 };

struct record {
    uint64_t time; // of the end, if it has a duration
    uint64_t site; // an address in the program's code
    uint64_t first, second;
    uint32_t count;
    uint16_t peer;
    uint8_t detail;
    uint8_t kind;
};
