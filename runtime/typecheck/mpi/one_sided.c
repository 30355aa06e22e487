// The origin of a one-sided call knows both sides, so it makes all the checks.
#include "typecheck/mpi/notes.h"
#include "typecheck/mpi/windows.h"

struct remote {
    int rank;
    MPI_Aint displacement;
    struct part part;
    MPI_Win window;
};

static void compare(struct caller caller, struct part from, struct part to) {
    if (from.shape == NULL || to.shape == NULL) {
        return;
    }
    struct note note = note_of((struct channel_key){0}, from, caller.site);
    findings_count_signature();
    if (!note_suits(&note, to, false)) {
        finding_report(CHECK_SIGNATURE, caller, NULL, "moves %s into %s. Make the origin and the target agree.",
                       note.what.text, part_text(to).text);
    }
}

static void put(struct caller caller, const void *from, struct part part, struct remote to) {
    if (to.rank != MPI_PROC_NULL) {
        check_reads(caller, from, part);
        compare(caller, part, to.part);
        window_check(caller, "writes", to.window, to.rank, to.displacement, to.part);
    }
}

static void get(struct caller caller, const void *to, struct part part, struct remote from) {
    if (from.rank != MPI_PROC_NULL) {
        check_writes(caller, to, part);
        compare(caller, from.part, part);
        window_check(caller, "reads", from.window, from.rank, from.displacement, from.part);
    }
}

#define TARGET int rank, MPI_Aint displacement, int target_count, MPI_Datatype target_type
#define OF_TARGET rank, displacement, target_count, target_type
#define REMOTE(count, type) ((struct remote){rank, displacement, part_from(count, type), window})
#define FROM const void *from, int from_count, MPI_Datatype from_type
#define OF_FROM from, from_count, from_type
#define TO void *to, int to_count, MPI_Datatype to_type
#define OF_TO to, to_count, to_type
#define PUTS put(caller, from, part_from(from_count, from_type), REMOTE(target_count, target_type))
#define GETS get(caller, to, part_from(to_count, to_type), REMOTE(target_count, target_type))
#define LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): they are lists
#define ONE_SIDED(plain, with_request, parameters, arguments, check)                                                   \
    CHECKED(plain, (LIST parameters, MPI_Win window), (LIST arguments, window), check, );                              \
    CHECKED(with_request, (LIST parameters, MPI_Win window, MPI_Request * request), (LIST arguments, window, request), \
            check, )
// NOLINTEND(bugprone-macro-parentheses)

ONE_SIDED(Put, Rput, (FROM, TARGET), (OF_FROM, OF_TARGET), PUTS);
ONE_SIDED(Get, Rget, (TO, TARGET), (OF_TO, OF_TARGET), GETS);
ONE_SIDED(Accumulate, Raccumulate, (FROM, TARGET, MPI_Op operation), (OF_FROM, OF_TARGET, operation), PUTS);
ONE_SIDED(Get_accumulate, Rget_accumulate, (FROM, TO, TARGET, MPI_Op operation), (OF_FROM, OF_TO, OF_TARGET, operation),
          GETS;
          if (operation != MPI_NO_OP) PUTS);

CHECKED(Fetch_and_op,
        (const void *from, void *to, MPI_Datatype type, int rank, MPI_Aint displacement, MPI_Op operation,
         MPI_Win window),
        (from, to, type, rank, displacement, operation, window), get(caller, to, part_from(1, type), REMOTE(1, type));
        if (operation != MPI_NO_OP) put(caller, from, part_from(1, type), REMOTE(1, type)), );
CHECKED(Compare_and_swap,
        (const void *from, const void *expected, void *to, MPI_Datatype type, int rank, MPI_Aint displacement,
         MPI_Win window),
        (from, expected, to, type, rank, displacement, window), get(caller, to, part_from(1, type), REMOTE(1, type));
        put(caller, from, part_from(1, type), REMOTE(1, type));
        put(caller, expected, part_from(1, type), REMOTE(1, type)), );
