// Writes the trace. Each thread fills a chunk of its own, with no lock, and may do so in a signal handler.
// This and the files that it names need nothing else of the runtime, since they also serve plain MPI programs.
#pragma once

#include "base/job.h"
#include "trace/format.h"

#include <stdbool.h>
#include <stddef.h>

// Null unless the run is traced.
extern struct trace_header *trace_header;

#define TRACING __builtin_expect(trace_header != NULL, false)
#define TRACE(call) (TRACING ? (void)(call) : (void)0)

struct trace_options {
    const char *directory;
    size_t most_bytes; // zero for the default
    enum trace_origin origin;
    int rank, ranks;
    uint64_t run;
};

// Returns false, with errno set, if the file cannot be made.
bool recorder_open(struct trace_options options);

// All ranks call it at the same moment.
void recorder_start_clock(void);
uint64_t recorder_now(void);

// Says that the calling thread runs the program's code, as this rank's thread `index`.
void recorder_name_thread(int index);

// Between these, a thread's records follow each other. A signal that comes meanwhile gets false, and records nothing.
bool recorder_begin(void);
void recorder_add(struct record record);
void recorder_end(void);

// All three in one.
void recorder_write(struct record record);

void recorder_count_message(int to, size_t messages, size_t bytes);

void recorder_close(void);
