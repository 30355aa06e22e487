// Calls that have a typed buffer and no partner.
#include "typecheck/mpi/calls.h"

#define READS(buffer, count, type) check_reads(caller, buffer, part_from(count, type))
#define WRITES(buffer, count, type) check_writes(caller, buffer, part_from(count, type))

CHECKED(Get_address, (const void *location, MPI_Aint *address), (location, address),
        outgrow_types_addressed((const void *)objects_locate((uintptr_t)location).whole.start), );

// Programs state any large size for the packed side, so only what the call really moves is held against it.
static struct part packed(int count, MPI_Datatype type, const int *position) {
    struct part values = part_from(count, type);
    struct part bytes = values.shape == NULL || position == NULL ? (struct part){0}
                                                                 : part_from(count * values.shape->bytes, MPI_PACKED);
    bytes.offset = bytes.shape == NULL ? 0 : *position;
    return bytes;
}

CHECKED(Pack,
        (const void *from, int count, MPI_Datatype type, void *to, int size, int *position, MPI_Comm communicator),
        (from, count, type, to, size, position, communicator), READS(from, count, type);
        check_writes(caller, to, packed(count, type, position)), );
CHECKED(Unpack,
        (const void *from, int size, int *position, void *to, int count, MPI_Datatype type, MPI_Comm communicator),
        (from, size, position, to, count, type, communicator), WRITES(to, count, type);
        check_reads(caller, from, packed(count, type, position)), );
CHECKED(Reduce_local, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op operation),
        (from, to, count, type, operation), READS(from, count, type);
        WRITES(to, count, type), );

// NOLINTBEGIN(bugprone-macro-parentheses): they are types
#define FILE_CALL(name, pointer, check, outcome)                                                                       \
    CHECKED(File_##name, (MPI_File file, pointer buffer, int count, MPI_Datatype type, outcome *last),                 \
            (file, buffer, count, type, last), check(buffer, count, type), )
#define FILE_CALL_AT(name, pointer, check, outcome)                                                                    \
    CHECKED(File_##name, (MPI_File file, MPI_Offset at, pointer buffer, int count, MPI_Datatype type, outcome *last),  \
            (file, at, buffer, count, type, last), check(buffer, count, type), )
#define FILE_CALLS(verb, pointer, check)                                                                               \
    FILE_CALL(verb, pointer, check, MPI_Status);                                                                       \
    FILE_CALL(verb##_all, pointer, check, MPI_Status);                                                                 \
    FILE_CALL(verb##_shared, pointer, check, MPI_Status);                                                              \
    FILE_CALL(verb##_ordered, pointer, check, MPI_Status);                                                             \
    FILE_CALL(i##verb, pointer, check, MPI_Request);                                                                   \
    FILE_CALL(i##verb##_all, pointer, check, MPI_Request);                                                             \
    FILE_CALL_AT(verb##_at, pointer, check, MPI_Status);                                                               \
    FILE_CALL_AT(verb##_at_all, pointer, check, MPI_Status);                                                           \
    FILE_CALL_AT(i##verb##_at, pointer, check, MPI_Request);                                                           \
    FILE_CALL_AT(i##verb##_at_all, pointer, check, MPI_Request)
// NOLINTEND(bugprone-macro-parentheses)

FILE_CALLS(read, void *, WRITES);
FILE_CALLS(write, const void *, READS);
