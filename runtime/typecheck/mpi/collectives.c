// The collective calls, blocking and not.
#include "typecheck/mpi/patterns.h"

#define LIST(...) __VA_ARGS__

// NOLINTBEGIN(bugprone-macro-parentheses): they are lists
#define COLLECTIVE(blocking, immediate, parameters, arguments, pattern, ...)                                           \
    CHECKED(blocking, (LIST parameters, MPI_Comm communicator), (LIST arguments, communicator),                        \
            pattern((struct collective){caller, communicator, true}, __VA_ARGS__), );                                  \
    CHECKED(immediate, (LIST parameters, MPI_Comm communicator, MPI_Request * request),                                \
            (LIST arguments, communicator, request),                                                                   \
            pattern((struct collective){caller, communicator, false}, __VA_ARGS__), )

// Three forms of one side: its parameters, its arguments, and its slots.
#define EVEN(pointer, side) pointer side, int side##_count, MPI_Datatype side##_type
#define OF_EVEN(side) side, side##_count, side##_type
#define EVEN_SLOTS(side) ((struct slots){.buffer = side, .count = side##_count, .type = side##_type})

#define VARIED(pointer, side) pointer side, const int side##_counts[], const int side##_at[], MPI_Datatype side##_type
#define OF_VARIED(side) side, side##_counts, side##_at, side##_type
#define VARIED_SLOTS(side)                                                                                             \
    ((struct slots){.buffer = side, .counts = side##_counts, .displacements = side##_at, .type = side##_type})

#define MIXED(pointer, side, offset)                                                                                   \
    pointer side, const int side##_counts[], const offset side##_at[], const MPI_Datatype side##_type[]
#define MIXED_SLOTS(side, offsets)                                                                                     \
    ((struct slots){.buffer = side, .counts = side##_counts, .offsets = side##_at, .types = side##_type})
// NOLINTEND(bugprone-macro-parentheses)

#define IN const void *
#define OUT void *

COLLECTIVE(Bcast, Ibcast, (EVEN(OUT, to), int root), (OF_EVEN(to), root), pattern_broadcast, EVEN_SLOTS(to), root);

COLLECTIVE(Gather, Igather, (EVEN(IN, from), EVEN(OUT, to), int root), (OF_EVEN(from), OF_EVEN(to), root),
           pattern_gather, EVEN_SLOTS(from), EVEN_SLOTS(to), root);
COLLECTIVE(Gatherv, Igatherv, (EVEN(IN, from), VARIED(OUT, to), int root), (OF_EVEN(from), OF_VARIED(to), root),
           pattern_gather, EVEN_SLOTS(from), VARIED_SLOTS(to), root);
COLLECTIVE(Scatter, Iscatter, (EVEN(IN, from), EVEN(OUT, to), int root), (OF_EVEN(from), OF_EVEN(to), root),
           pattern_scatter, EVEN_SLOTS(from), EVEN_SLOTS(to), root);
COLLECTIVE(Scatterv, Iscatterv, (VARIED(IN, from), EVEN(OUT, to), int root), (OF_VARIED(from), OF_EVEN(to), root),
           pattern_scatter, VARIED_SLOTS(from), EVEN_SLOTS(to), root);

COLLECTIVE(Allgather, Iallgather, (EVEN(IN, from), EVEN(OUT, to)), (OF_EVEN(from), OF_EVEN(to)), pattern_gather_to_all,
           EVEN_SLOTS(from), EVEN_SLOTS(to));
COLLECTIVE(Allgatherv, Iallgatherv, (EVEN(IN, from), VARIED(OUT, to)), (OF_EVEN(from), OF_VARIED(to)),
           pattern_gather_to_all, EVEN_SLOTS(from), VARIED_SLOTS(to));
COLLECTIVE(Alltoall, Ialltoall, (EVEN(IN, from), EVEN(OUT, to)), (OF_EVEN(from), OF_EVEN(to)), pattern_all_to_all,
           EVEN_SLOTS(from), EVEN_SLOTS(to));
COLLECTIVE(Alltoallv, Ialltoallv, (VARIED(IN, from), VARIED(OUT, to)), (OF_VARIED(from), OF_VARIED(to)),
           pattern_all_to_all, VARIED_SLOTS(from), VARIED_SLOTS(to));
COLLECTIVE(Alltoallw, Ialltoallw, (MIXED(IN, from, int), MIXED(OUT, to, int)), (OF_VARIED(from), OF_VARIED(to)),
           pattern_all_to_all, MIXED_SLOTS(from, displacements), MIXED_SLOTS(to, displacements));

COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, (EVEN(IN, from), EVEN(OUT, to)), (OF_EVEN(from), OF_EVEN(to)),
           pattern_neighbours, EVEN_SLOTS(from), false, EVEN_SLOTS(to));
COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, (EVEN(IN, from), VARIED(OUT, to)), (OF_EVEN(from), OF_VARIED(to)),
           pattern_neighbours, EVEN_SLOTS(from), false, VARIED_SLOTS(to));
COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, (EVEN(IN, from), EVEN(OUT, to)), (OF_EVEN(from), OF_EVEN(to)),
           pattern_neighbours, EVEN_SLOTS(from), true, EVEN_SLOTS(to));
COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, (VARIED(IN, from), VARIED(OUT, to)),
           (OF_VARIED(from), OF_VARIED(to)), pattern_neighbours, VARIED_SLOTS(from), true, VARIED_SLOTS(to));
COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, (MIXED(IN, from, MPI_Aint), MIXED(OUT, to, MPI_Aint)),
           (OF_VARIED(from), OF_VARIED(to)), pattern_neighbours, MIXED_SLOTS(from, addresses), true,
           MIXED_SLOTS(to, addresses));

#define REDUCTION IN from, EVEN(OUT, to), MPI_Op operation
#define OF_REDUCTION from, OF_EVEN(to), operation

COLLECTIVE(Reduce, Ireduce, (REDUCTION, int root), (OF_REDUCTION, root), pattern_reduce, from, EVEN_SLOTS(to), root);
COLLECTIVE(Allreduce, Iallreduce, (REDUCTION), (OF_REDUCTION), pattern_reduce, from, EVEN_SLOTS(to), EVERY_RANK);
COLLECTIVE(Scan, Iscan, (REDUCTION), (OF_REDUCTION), pattern_reduce, from, EVEN_SLOTS(to), EVERY_RANK);
COLLECTIVE(Exscan, Iexscan, (REDUCTION), (OF_REDUCTION), pattern_exclusive_scan, from, EVEN_SLOTS(to));
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (REDUCTION), (OF_REDUCTION), pattern_reduce_scatter, from,
           EVEN_SLOTS(to));
COLLECTIVE(Reduce_scatter, Ireduce_scatter, (IN from, OUT to, const int counts[], MPI_Datatype type, MPI_Op operation),
           (from, to, counts, type, operation), pattern_reduce_scatter, from,
           ((struct slots){.buffer = to, .counts = counts, .type = type}));
