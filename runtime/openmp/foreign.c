// An object that another compiler built with OpenMP fails to link. These sections make the linker say why.
#define EXPLAIN(symbol)                                                                                                \
    __attribute__((section(".gnu.warning." #symbol), used)) static const char about_##symbol[] =                       \
        "this file was compiled with another OpenMP, so it would run on one rank only; compile it with outgrow"

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPLAIN(__kmpc_fork_call);
EXPLAIN(__kmpc_global_thread_num);
// NOLINTEND(bugprone-reserved-identifier)
EXPLAIN(GOMP_parallel);
EXPLAIN(GOMP_barrier);
