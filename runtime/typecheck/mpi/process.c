#include "typecheck/mpi/process.h"

#include "base/report.h"
#include "typecheck/buffers.h"
#include "typecheck/hash_set.h"
#include "typecheck/host.h"
#include "typecheck/mpi/calls.h"
#include "typecheck/mpi/channels.h"
#include "typecheck/mpi/communicators.h"
#include "typecheck/mpi/datatypes.h"
#include "typecheck/mpi/notes.h"
#include "typecheck/sarif.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { GREETING_SECONDS = 60 };

static enum { BEFORE_MPI, IN_MPI, AFTER_MPI } stage;
static PER_THREAD bool in_call;
static bool has_concurrent_calls;
static bool sends_unseen;
static MPI_Comm everyone = MPI_COMM_NULL;
static MPI_Win node_window = MPI_WIN_NULL;
static struct hash_set *reported_on_node;

bool checking_begin(void) {
    bool checked = stage == IN_MPI && !in_call;
    in_call |= checked;
    return checked;
}

void checking_end(void) { in_call = false; }

bool process_has_concurrent_calls(void) { return has_concurrent_calls; }

// From a file that makes calls which have no wrapper here. Their messages would put the notes out of step.
EXPORT void outgrow_types_unseen_messages(void) { sends_unseen = true; }

void check_reads(struct caller caller, const void *buffer, struct part part) {
    if (part.shape != NULL && buffer != MPI_IN_PLACE) {
        buffer_check((struct use){caller, "reads", (uintptr_t)buffer, part});
    }
}

void check_writes(struct caller caller, const void *buffer, struct part part) {
    if (part.shape != NULL && buffer != MPI_IN_PLACE) {
        buffer_check((struct use){caller, "writes", (uintptr_t)buffer, part});
    }
}

void host_consult(void (*check)(void *frame), void *frame, size_t bytes) {
    (void)bytes;
    check(frame);
}

bool host_claims(uint64_t finding) { return reported_on_node == NULL || hash_set_add(reported_on_node, finding); }

void host_abort(void) {
    if (stage == IN_MPI) {
        PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    exit(EXIT_FAILURE);
}

// OpenMP's settings are for the stock runtime to judge.
__attribute__((constructor(101))) static void read_settings(void) {
    for (char **entry = environ; *entry != NULL; entry++) {
        if (strncmp(*entry, "OUTGROW_", strlen("OUTGROW_")) == 0 &&
            !settings_read((char *[]){*entry, NULL}, &settings)) {
            _exit(2);
        }
    }
}

__attribute__((destructor)) static void end_without_mpi(void) {
    if (stage == BEFORE_MPI) {
        findings_summarise(findings_counts());
    }
}

// A rank of another program, which was built without the checks, would never join.
static void greet(void) {
    MPI_Request request = MPI_REQUEST_NULL;
    int joined = 0;
    PMPI_Comm_idup(MPI_COMM_WORLD, &everyone, &request);
    for (time_t start = time(NULL); PMPI_Test(&request, &joined, MPI_STATUS_IGNORE) == MPI_SUCCESS && !joined;) {
        if (time(NULL) - start > GREETING_SECONDS) {
            fail("not all ranks have started to check types. Build every program of the job with --check-types, or set "
                 "OUTGROW_TYPE_CHECKS=alone.");
        }
    }
}

// Lets the ranks of a node report a finding once between them, without waiting for each other.
static void share_reports(void) {
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0;
    PMPI_Comm_split_type(everyone, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    PMPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
    PMPI_Comm_rank(node, &rank);
    struct hash_set *set = NULL;
    MPI_Aint bytes = rank == 0 ? sizeof *set : 0;
    int unit = 1;
    if (PMPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, node, (void *)&set, &node_window) == MPI_SUCCESS) {
        memset((void *)set, 0, (size_t)bytes);
        PMPI_Win_shared_query(node_window, 0, &bytes, &unit, (void *)&set);
        reported_on_node = set;
    } else {
        node_window = MPI_WIN_NULL;
    }
    PMPI_Comm_free(&node);
}

static void start(void) {
    int level = MPI_THREAD_SINGLE;
    PMPI_Query_thread(&level);
    PMPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
    has_concurrent_calls = level == MPI_THREAD_MULTIPLE;
    datatypes_start();
    sarif_start();
    if (!settings.checks_types_alone) {
        greet();
        share_reports();
        int shared[] = {sends_unseen, check_is_on(CHECK_SIGNATURE)};
        PMPI_Allreduce(MPI_IN_PLACE, shared, COUNT_OF(shared), MPI_INT, MPI_MAX, everyone);
        if (shared[1]) {
            notes_start(everyone);
            communicators_start(!shared[0]);
        }
    }
    stage = IN_MPI;
}

EXPORT int PMPI_Init(int *count, char ***arguments) {
    int result = ORIGINAL(PMPI_Init)(count, arguments);
    if (result == MPI_SUCCESS && stage == BEFORE_MPI) {
        start();
    }
    return result;
}
EITHER_NAME(Init);

EXPORT int PMPI_Init_thread(int *count, char ***arguments, int required, int *provided) {
    int result = ORIGINAL(PMPI_Init_thread)(count, arguments, required, provided);
    if (result == MPI_SUCCESS && stage == BEFORE_MPI) {
        start();
    }
    return result;
}
EITHER_NAME(Init_thread);

static void finish(void) {
    channels_finish();
    struct counts counts = findings_counts();
    if (everyone != MPI_COMM_NULL) {
        PMPI_Allreduce(MPI_IN_PLACE, counts.of, COUNTS, MPI_UINT64_T, MPI_SUM, everyone);
    }
    if (job.rank == 0 || everyone == MPI_COMM_NULL) {
        findings_summarise(counts);
    }
    reported_on_node = NULL;
    if (node_window != MPI_WIN_NULL) {
        PMPI_Win_free(&node_window);
    }
    if (everyone != MPI_COMM_NULL) {
        PMPI_Comm_free(&everyone);
    }
    stage = AFTER_MPI;
}

CHECKED(Finalize, (void), (), finish(), );
