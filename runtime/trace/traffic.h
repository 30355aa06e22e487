// What the runtime tells the trace of faults and of the data that it moves. Call these through TRACE.
//
// The totals are exact. The more records there have been, the smaller the share that is still written.
#pragma once

#include "base/units.h"
#include "trace/recorder.h"

void traffic_begin_page_wait(void);
void traffic_note_fault(uintptr_t address, bool writing, uintptr_t instruction);
void traffic_end_page_wait(void);

// `bytes` came from `peer` as pages, or went to it as changes. A negative peer stands for all other ranks.
void traffic_note_move(enum move_kind kind, bool starts_message, int peer, struct range addresses, size_t bytes);

// Between these, changes leave because a lock does.
void traffic_begin_handover(void);
void traffic_end_handover(void);
