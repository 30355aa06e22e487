package outgrow.explain;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Words for synchronisation, tasks and input and output. Only what is repeated in a loop counts as slow. */
record Remarks(Unit unit) {
    /**
     * {@code slow} is said instead of {@code plain} if it is repeated at least as {@code slowFrom} says. It is of interest
     * in serial code only if {@code always}.
     */
    record Wording(
            String topic, String plain, Optional<String> slow, Repetition slowFrom, List<String> mpi, boolean always) {
        Wording(String topic, String plain, Optional<String> slow, List<String> mpi, boolean always) {
            this(topic, plain, slow, Repetition.SOMETIMES, mpi, always);
        }

        Wording(String topic, String plain, String slow) {
            this(topic, plain, Optional.of(slow), List.of(), false);
        }

        Wording whenRepeated(Repetition least) {
            return new Wording(topic, plain, slow, least, mpi, always);
        }
    }

    private static final String STATIC_GUARD = "_ZGV";

    private static final String TURNS = "and each turn on another rank costs a round of messages.";

    static Wording accumulated(Value update) {
        boolean critical = update.opcode() == Opcode.CALL;
        return new Wording(
                critical ? "critical" : "atomic",
                "This " + (critical ? "critical section" : "atomic update")
                        + " only changes one variable at a time, so each thread collects its updates and makes them in batches. A reduction would cost less still.",
                Optional.empty(),
                List.of("MPI_Accumulate(a batch of updates)"),
                false);
    }

    static Wording reduction(List<String> names) {
        return new Wording(
                "reduction",
                "The partial results of " + Prose.quoted(names) + " are combined across all ranks.",
                Optional.empty(),
                MpiSketch.ofReduction(names),
                false);
    }

    /** Empty for a call of the runtime that needs no remark. */
    static Optional<Wording> ofRuntimeCall(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "outgrow_lock" ->
                        new Wording(
                                "critical",
                                "The threads of all ranks take turns in this critical section.",
                                "This critical section is entered again and again, and its updates cannot be combined. The threads of all ranks take turns in it, "
                                        + TURNS
                                        + " Try a reduction, or private results that are merged once after the loop.");
                    case "omp_set_lock",
                            "omp_set_lock_",
                            "omp_set_nest_lock",
                            "omp_set_nest_lock_",
                            "omp_test_lock",
                            "omp_test_lock_",
                            "pthread_mutex_lock" ->
                        new Wording(
                                "lock",
                                "Only one rank at a time can take any lock.",
                                "This lock is taken again and again. All locks share one token, so even different locks make the ranks take turns, "
                                        + TURNS
                                        + " Try a reduction, or dividing the data so that each element has one writer.");
                    case "outgrow_await_turn", "outgrow_doacross_wait" ->
                        new Wording(
                                "ordered",
                                "The iterations pass this point in order.",
                                "The iterations wait for each other here, " + TURNS
                                        + " Try storing the results in an array, and doing the ordered part after the loop.");
                    case "outgrow_flush" ->
                        new Wording(
                                "flush",
                                "This flush exchanges the rank's changes with the other ranks.",
                                "This flush runs again and again, and each one may cost a round of messages. Try a barrier, or signalling less often.");
                    case "outgrow_task_run", "outgrow_taskloop" -> {
                        String text =
                                "A task runs at once on the thread that makes it, so it stays on that rank and adds no parallelism. Try a parallel loop over the same work.";
                        yield new Wording("task", text, text).whenRepeated(Repetition.SELDOM);
                    }
                    default -> null;
                });
    }

    Wording locked(Value instruction) {
        Optional<String> name = unit.names().arrayOf(instruction, instruction.opcode() == Opcode.STORE ? 1 : 0);
        String subject =
                "This access" + name.map(found -> " to `" + found + "`").orElse("")
                        + " is atomic, or to a flag that threads wait for,";
        String remedy = instruction.opcode() == Opcode.LOAD || instruction.opcode() == Opcode.STORE
                ? "Try a barrier, or signalling less often."
                : "Try a reduction, or an update in the loop itself whose result is not used, which can be batched.";
        if (name.filter(found -> found.startsWith(STATIC_GUARD)).isPresent()) {
            subject = "This static variable is checked for being initialised on each pass,";
            remedy = "Try defining it outside the function.";
        }
        String plain = subject + " so it takes a lock that all ranks share.";
        return new Wording("atomic", plain, plain + " That happens again and again, " + TURNS + " " + remedy);
    }

    /** Empty for calls that end the program, and for all but the first of a Fortran statement. */
    Optional<Wording> onFirstRank(Value call) {
        String symbol = call.callee().orElseThrow().name();
        if (symbol.matches(
                ".*(exit|Exit|StopStatement).*|(nc_|nf_).*|_FortranAio(?!Begin).*|_FortranAioBeginInternal.*")) {
            return Optional.empty();
        }
        String what = symbol.startsWith("_FortranAio") ? "This I/O statement" : new Reasons(unit).calleeOf(call);
        String remedy = symbol.matches(".*([rR]and|seed).*")
                ? "Try a generator with private state, seeded from the loop's index."
                : "If that happens often, try collecting the data in an array, and reading or writing it outside the region.";
        return Optional.of(new Wording(
                        "io",
                        what + " runs on rank 0, whichever thread reaches it.",
                        what
                                + " runs on rank 0, so each call from another rank costs a round trip, and the calls run one at a time. "
                                + remedy)
                .whenRepeated(Repetition.EVERY_ITERATION));
    }

    /** Empty unless the call moves a variable's data. */
    Optional<Wording> netcdf(Value call, String name, OptionalInt values) {
        if (values.isEmpty() || name.contains("_var1")) {
            return Optional.empty();
        }
        boolean writes = name.contains("put");
        Optional<String> buffer = unit.names().arrayOf(call, values.getAsInt());
        String data = buffer.map(found -> "`" + found + "`").orElse("the buffer");
        return Optional.of(new Wording(
                "netcdf",
                "`" + name + "` is made parallel: each rank " + (writes ? "writes" : "reads") + " the part of " + data
                        + " that it holds. That needs a request of 2 MiB or more and a parallel netCDF, which `outgrow doctor` checks; otherwise the data passes through rank 0.",
                Optional.empty(),
                List.of(name + "(this rank's part of " + buffer.orElse("the buffer")
                        + "), on a file that all ranks have open"),
                true));
    }
}
