package outgrow.distribute;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import outgrow.analysis.Footprint;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.LongLoops;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Hands worksharing loops to the runtime, each with a function that computes its footprint. */
final class Loops {
    private Loops() {}

    static void rewrite(IrModule module, boolean optimising) {
        List<LoopStart> starts = LoopStart.replaceAll(module);
        Program program = new Program(module);
        Map<Loop, Value> longLoops = new LinkedHashMap<>();
        for (LoopStart start : starts) {
            IterationIndex.find(program.flowOf(start.call().block().function()), start.firstIteration())
                    .ifPresent(index -> {
                        LongLoops.in(program, index.loop(), start.call())
                                .forEach(loop -> longLoops.put(loop, start.call()));
                        Footprint footprint = Footprint.hintFor(program, index, start.call());
                        if (!footprint.regions().isEmpty()) {
                            announce(module, start.call(), footprint);
                        }
                    });
        }
        if (optimising) {
            longLoops.forEach((loop, start) -> Attention.addTo(module, loop, start));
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
