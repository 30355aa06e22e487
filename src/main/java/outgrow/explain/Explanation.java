package outgrow.explain;

import java.util.List;

/**
 * What Outgrow does with a program. Files are absolute and normalised, and each list is in the order of the source.
 * {@code sources} are the files that were compiled, and {@code warnings} tell of those that could not be explained.
 */
public record Explanation(
        int version,
        List<Loop> loops,
        List<Allocation> allocations,
        List<String> warnings,
        List<Remark> remarks,
        List<String> sources) {
    public static final int VERSION = 1;

    /**
     * A worksharing loop, whose line is its directive's, or an outermost serial loop that touches arrays. {@code slow} has
     * the texts of the slow remarks within it too. A serial loop is {@code split} if it, or a loop in it, is offered to
     * the runtime, and runs {@code once} if the main program reaches it through no other loop.
     */
    public record Loop(
            String file,
            int line,
            int lastLine,
            String function,
            boolean parallel,
            String division,
            List<Array> arrays,
            List<String> slow,
            int column,
            boolean split,
            List<String> notes,
            List<String> mpi,
            boolean once) {}

    /** The pattern is one of {@code blocks}, {@code columns}, {@code cyclic}, {@code indirect}, {@code whole} and {@code unknown}. */
    public record Array(String name, boolean read, boolean written, String pattern, String footprint) {}

    /**
     * The variables that receive the memory allocated at a place, in order of execution. If it is {@code returned}, through
     * a result or an out-parameter, the caller has the better name, and there may be none here.
     */
    public record Allocation(String file, int line, int column, List<String> names, boolean returned) {}

    /**
     * About something other than a loop. The topic is one of {@code critical}, {@code atomic}, {@code lock},
     * {@code ordered}, {@code flush}, {@code task}, {@code io}, {@code netcdf} and {@code reduction}.
     */
    public record Remark(
            String file,
            int line,
            int column,
            String function,
            String topic,
            boolean slow,
            String text,
            List<String> mpi) {}
}
