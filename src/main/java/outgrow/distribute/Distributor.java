package outgrow.distribute;

import java.util.List;
import java.util.Set;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Problem;
import outgrow.llvm.Block;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;

/** Rewrites an unoptimised module, in which clang or flang has lowered OpenMP to libomp's calls, to use Outgrow's runtime. */
public final class Distributor {
    /** {@code floatingPointTraps} are bits of fenv.h, which a Fortran main program enables. */
    public record Options(boolean optimising, int floatingPointTraps, boolean profiling) {}

    private Distributor() {}

    /** What the link needs to know of a module. */
    public record Findings(boolean callsNetcdf) {}

    /** Throws a {@link Failure} that lists what the module uses and the runtime lacks. */
    public static Findings distribute(IrModule module, Options options, Decisions decisions) {
        List<Problem> refused = Refusals.find(module);
        if (!refused.isEmpty()) {
            throw Failure.of(refused);
        }
        LibraryCalls.replaceInvokes(module);
        FortranProgram.hoistSimdCounters(module);
        List<Function> serial = SerialCode.of(module);
        List<LoopStart> starts = LoopStart.replaceAll(module);
        Barriers.merge(module);
        Reductions.rewrite(module, decisions);
        Set<Block> proven = Loops.describe(module, starts, options.optimising(), decisions);
        decisions.serialCode(serial);
        if (options.optimising()) {
            SerialLoops.rewrite(module, serial, decisions);
            BlockWrites.rewrite(module, serial);
        }
        AutomaticArrays.rewrite(module, serial);
        OpenMpCalls.rewrite(module);
        Threadprivates.rewrite(module);
        if (options.optimising()) {
            Accumulations.rewrite(module, decisions);
        }
        decisions.openMpReplaced();
        Atomics.rewrite(module, decisions);
        FortranProgram.rewrite(module, options.floatingPointTraps());
        boolean callsNetcdf = NetcdfCalls.describe(module, decisions);
        UnsavableState.describe(module);
        LibraryCalls.rewrite(module, decisions);
        UnprovenWrites.mark(module, proven);
        if (options.profiling()) {
            // Last, so that no other pass takes their writes for the program's.
            WorkCounts.insert(module);
            LocalNames.announce(module);
        }
        return new Findings(callsNetcdf);
    }
}
