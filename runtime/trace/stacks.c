#include "trace/stacks.h"

#include "base/units.h"
#include "os/original.h"
#include "trace/recorder.h"

#include <link.h>
#include <sys/auxv.h>
#include <unwind.h>

enum { FRAMES_IN_A_RECORD = 3, MOST_FRAMES = 4 * FRAMES_IN_A_RECORD };

static struct range executable, unwinder, loader;
static PER_THREAD volatile bool is_listing_files;

struct frames {
    uintptr_t origin;
    size_t count;
    uint64_t addresses[MOST_FRAMES];
};

// An unwinder that was built for glibc 2.34 or older calls it for every frame, and it takes the loader's lock.
INTERPOSE int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *subject) {
    bool before = is_listing_files;
    is_listing_files = true;
    int result = ORIGINAL(dl_iterate_phdr)(visit, subject);
    is_listing_files = before;
    return result;
}

static int find_code(struct dl_phdr_info *loaded, size_t size, void *raw_range) {
    (void)size;
    struct range *wanted = raw_range;
    for (const ElfW(Phdr) *part = loaded->dlpi_phdr; part < loaded->dlpi_phdr + loaded->dlpi_phnum; part++) {
        struct range code = {loaded->dlpi_addr + part->p_vaddr, loaded->dlpi_addr + part->p_vaddr + part->p_memsz};
        bool is_wanted = range_holds(code, wanted->start) || loaded->dlpi_addr == wanted->start;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_X) != 0 && is_wanted) {
            *wanted = code;
            return 1;
        }
    }
    return 0;
}

// `address` lies in the code, or is where its file was loaded.
static struct range code_at(uintptr_t address) {
    struct range code = {address, 0};
    dl_iterate_phdr(find_code, &code);
    return code;
}

// A frame is given by an address within its instruction. A return address lies just past the call.
static _Unwind_Reason_Code collect(struct _Unwind_Context *context, void *raw_frames) {
    struct frames *frames = raw_frames;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (address != 0 && (frames->count > 0 || frames->origin == 0 || address == frames->origin)) {
        frames->addresses[frames->count++] = address - !interrupted;
    }
    return frames->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The unwinder is found as its callback's caller, since its own address may be a stub in the executable.
static _Unwind_Reason_Code note_caller(struct _Unwind_Context *context, void *caller) {
    (void)context;
    *(uintptr_t *)caller = (uintptr_t)__builtin_return_address(0);
    return _URC_NO_REASON;
}

void stacks_init(void) {
    executable = code_at(getauxval(AT_ENTRY));
    loader = code_at(getauxval(AT_BASE));
    uintptr_t caller = 0;
    _Unwind_Backtrace(note_caller, &caller); // its first call is not fit for a signal handler either
    unwinder = code_at(caller);
}

bool stacks_is_in_executable(uintptr_t address) { return range_holds(executable, address); }

static _Unwind_Reason_Code find_way(struct _Unwind_Context *context, void *found) {
    if (!stacks_is_in_executable(_Unwind_GetIP(context))) {
        return _URC_NO_REASON;
    }
    *(const uintptr_t **)found = (const uintptr_t *)_Unwind_GetCFA(context) - 1;
    return _URC_END_OF_STACK;
}

const uintptr_t *stacks_way_into_executable(void) {
    const uintptr_t *found = NULL;
    _Unwind_Backtrace(find_way, (void *)&found);
    return found;
}

void stacks_write(struct record record, uintptr_t origin) {
    if (trace_header->full_at != 0 || !recorder_begin()) {
        return;
    }
    struct frames frames = {.origin = origin};
    // The loader may hold a lock, and the unwinder be rewriting the stack.
    bool interrupts = record.kind == RECORD_SAMPLE || record.kind == RECORD_FAULT;
    if (!interrupts || !(is_listing_files || range_holds(unwinder, origin) || range_holds(loader, origin))) {
        _Unwind_Backtrace(collect, &frames);
    }
    recorder_add(record);
    for (const uint64_t *next = frames.addresses; next < frames.addresses + frames.count; next += FRAMES_IN_A_RECORD) {
        recorder_add((struct record){record.time, next[0], next[1], next[2], .kind = RECORD_FRAMES});
    }
    recorder_end();
}
