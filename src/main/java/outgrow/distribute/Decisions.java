package outgrow.distribute;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.Loop;
import outgrow.analysis.SplittableLoop;
import outgrow.analysis.Verdict;
import outgrow.llvm.Function;
import outgrow.llvm.Value;

/** Hears what the passes decide, in this order, each time before the code changes. The values may not outlive the call. */
public interface Decisions {
    Decisions UNHEARD = new Decisions() {};

    /** Each of the {@code listings} stores the address of a partial result. */
    default void reduction(Value call, List<Value> listings) {}

    /** Without an index, the loop gets no footprint. */
    default void worksharing(Value start, Schedule schedule, Optional<IterationIndex> index) {}

    default void serialCode(List<Function> functions) {}

    /** Whether a loop is offered to the runtime, whenever it has at least the {@code fewest} iterations. */
    default void serialLoop(Loop loop, Verdict<SplittableLoop> verdict, long fewest) {}

    /** An atomic update or a critical section whose updates a thread collects. */
    default void accumulated(Value update) {}

    /** From here on the module calls Outgrow's runtime, and any lock that it still takes is taken each time. */
    default void openMpReplaced() {}

    /** An atomic instruction, or an access to a flag, that takes the job-wide lock. */
    default void locked(Value instruction) {}

    /** {@code values} is the argument that has the buffer, if the call moves a variable's data. */
    default void netcdf(Value call, String name, OptionalInt values) {}

    default void onFirstRank(Value call) {}
}
