package outgrow.distribute;

import java.util.List;
import outgrow.analysis.Footprint;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.Program;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Hands worksharing loops to the runtime, each with a function that computes its footprint. */
final class Loops {
    private Loops() {}

    static void rewrite(IrModule module) {
        List<LoopStart> starts = LoopStart.replaceAll(module);
        Program program = new Program(module);
        for (LoopStart start : starts) {
            IterationIndex.find(program.flowOf(start.call().block().function()), start.firstIteration())
                    .map(index -> Footprint.hintFor(program, index, start.call()))
                    .filter(footprint -> !footprint.regions().isEmpty())
                    .ifPresent(footprint -> announce(module, start.call(), footprint));
        }
    }

    private static void announce(IrModule module, Value start, Footprint footprint) {
        Builder builder = Builder.before(module, start.next());
        builder.call(
                "outgrow_loop_footprint",
                module.nothing(),
                FootprintEmitter.newSite(module),
                FootprintEmitter.emit(module, footprint).value(),
                FootprintEmitter.pack(builder, footprint.captures()));
    }
}
