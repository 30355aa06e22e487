// Persistent data, checkpoints and transactions (docs/checkpoints.md), and questions about types (docs/types.md). Under
// other compilers they do nothing, so a program may keep a copy of this file. Call them from serial code, unless it
// says otherwise.
#ifndef OUTGROW_H
#define OUTGROW_H

#include <stddef.h>

enum outgrow_type { // NOLINT(performance-enum-size): C must read it too
    OUTGROW_TYPE_FLOAT,
    OUTGROW_TYPE_DOUBLE,
    OUTGROW_TYPE_INT8,
    OUTGROW_TYPE_UINT8,
    OUTGROW_TYPE_INT16,
    OUTGROW_TYPE_UINT16,
    OUTGROW_TYPE_INT32,
    OUTGROW_TYPE_UINT32,
    OUTGROW_TYPE_INT64,
    OUTGROW_TYPE_UINT64,
    OUTGROW_TYPE_BYTE,   // for structs: the last dimension is the size of one
    OUTGROW_TYPE_POINTER // into a persistent object, wherever that lies in the next run
};

static inline size_t outgrow_type_bytes(enum outgrow_type type) {
    static const unsigned char bytes[] = {4, 8, 1, 1, 2, 2, 4, 4, 8, 8, 1, sizeof(void *)};
    return bytes[type];
}

#ifdef __OUTGROW__

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

// Marks memory as persistent, and fills it if the checkpoint has this name. The last dimension varies fastest.
void outgrow_persist(const char *name, void *address, enum outgrow_type type, int rank, const size_t *shape);

// Persistent memory that starts as zeros, and has the same address in every run. It is never freed. What the second
// returns may be larger than the memory of all ranks.
void *outgrow_allocate(const char *name, enum outgrow_type type, int rank, const size_t *shape);
void *outgrow_allocate_in_file(const char *name, enum outgrow_type type, int rank, const size_t *shape);

// Takes the mark off, as before freeing the memory.
void outgrow_forget(const char *name);

// Whether the run started with no marked data to come back.
int outgrow_first_run(void);

// Saves, and goes on while the data is being written. The second does so only if the time has come, or a signal. In a
// parallel region all threads must call them, as they would a barrier.
void outgrow_checkpoint(void);
void outgrow_checkpoint_if_due(void);

// A transaction on the persistent data. The last two return zero if the data is on the disk, or else as it was.
void outgrow_begin(void);
int outgrow_commit(void);
int outgrow_abort(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#define OUTGROW_IS_(type, variable) __is_same(__remove_cvref(decltype(variable)), type)
#define OUTGROW_IS_POINTER_(variable) __is_pointer(__remove_cvref(decltype(variable)))
#define OUTGROW_REQUIRE_PLAIN_(variable)                                                                               \
    static_assert(__is_trivially_copyable(__remove_cvref(decltype(variable))),                                         \
                  "this would save the container and not what it holds; pass its data() to outgrow_persist")
#else
#define OUTGROW_REQUIRE_PLAIN_(variable) (void)0
#define OUTGROW_IS_(type, variable) __builtin_types_compatible_p(__typeof__(variable), type)
#define OUTGROW_IS_POINTER_(variable)                                                                                  \
    (__builtin_classify_type(variable) == 5 && OUTGROW_IS_(__typeof__(((void)0, variable)), variable))
#endif

#define OUTGROW_TYPE_OF_(variable)                                                                                     \
    (OUTGROW_IS_(float, variable)                                      ? OUTGROW_TYPE_FLOAT                            \
     : OUTGROW_IS_(double, variable)                                   ? OUTGROW_TYPE_DOUBLE                           \
     : OUTGROW_IS_(int, variable)                                      ? OUTGROW_TYPE_INT32                            \
     : OUTGROW_IS_(long, variable) || OUTGROW_IS_(long long, variable) ? OUTGROW_TYPE_INT64                            \
     : OUTGROW_IS_(unsigned, variable)                                 ? OUTGROW_TYPE_UINT32                           \
     : OUTGROW_IS_(unsigned long, variable)                            ? OUTGROW_TYPE_UINT64                           \
     : OUTGROW_IS_POINTER_(variable)                                   ? OUTGROW_TYPE_POINTER                          \
                                                                       : OUTGROW_TYPE_BYTE)

// Marks a variable under its own name. A struct or an array counts as bytes.
#define OUTGROW_PERSIST(variable)                                                                                      \
    do {                                                                                                               \
        OUTGROW_REQUIRE_PLAIN_(variable);                                                                              \
        size_t outgrow_size_ = sizeof(variable);                                                                       \
        enum outgrow_type outgrow_type_ = OUTGROW_TYPE_OF_(variable);                                                  \
        outgrow_persist(#variable, (void *)&(variable), outgrow_type_, outgrow_type_ == OUTGROW_TYPE_BYTE,             \
                        &outgrow_size_);                                                                               \
    } while (0)

#else

#include <stdlib.h>

static inline void outgrow_persist(const char *name, void *address, enum outgrow_type type, int rank,
                                   const size_t *shape) {
    (void)name, (void)address, (void)type, (void)rank, (void)shape;
}

static inline void *outgrow_allocate(const char *name, enum outgrow_type type, int rank, const size_t *shape) {
    size_t count = 1;
    for ((void)name; rank > 0; rank--) {
        count *= shape[rank - 1];
    }
    return calloc(count, outgrow_type_bytes(type));
}

static inline void *outgrow_allocate_in_file(const char *name, enum outgrow_type type, int rank, const size_t *shape) {
    return outgrow_allocate(name, type, rank, shape);
}

static inline void outgrow_forget(const char *name) { (void)name; }
static inline int outgrow_first_run(void) { return 1; }
static inline void outgrow_checkpoint(void) {}
static inline void outgrow_checkpoint_if_due(void) {}
static inline void outgrow_begin(void) {}
static inline int outgrow_commit(void) { return 0; }
static inline int outgrow_abort(void) { return -1; }

#define OUTGROW_PERSIST(variable) ((void)&(variable))

#endif

// What --check-types knows of an address. Any thread may ask.
struct outgrow_object {
    void *start; // of the variable or the heap block
    size_t bytes;
    const char *name, *file; // the name may be empty
    int line;
    const char *type; // of its elements; null if it has none at this address
    size_t count;
    char member[160];        // the way to the number at this address, such as "[3].wind[1]"
    const char *member_type; // null in padding
    size_t member_count;     // how many follow in the same array, this one included
};

#ifdef OUTGROW_CHECKS_TYPES

#ifdef __cplusplus
extern "C" {
#endif

// Returns whether the memory is known.
__attribute__((visibility("default"))) int outgrow_type_at(const void *address, struct outgrow_object *object);
__attribute__((visibility("default"))) void outgrow_assert_type(const void *address, const void *sample, size_t count);

#ifdef __cplusplus
}
#endif

// Reports a finding unless at least `count` elements of the type start at the pointer.
#define OUTGROW_ASSERT_TYPE(pointer, type, count)                                                                      \
    do {                                                                                                               \
        __typeof__(type) *outgrow_sample_ = 0;                                                                         \
        outgrow_assert_type((const void *)(pointer), (const void *)&outgrow_sample_, count);                           \
    } while (0)

#else

static inline int outgrow_type_at(const void *address, struct outgrow_object *object) {
    (void)address, (void)object;
    return 0;
}

#define OUTGROW_ASSERT_TYPE(pointer, type, count) ((void)(pointer), (void)sizeof(type), (void)(count))

#endif
#endif
