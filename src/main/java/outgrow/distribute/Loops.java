package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.analysis.Footprint;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.LongLoops;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.analysis.WriteSet;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Tells the runtime what each worksharing loop will probably touch, and what it may write. */
final class Loops {
    private record Findings(Value start, Loop loop, Footprint hint, Optional<Footprint> writes, List<Loop> longLoops) {}

    private Loops() {}

    /** Returns the blocks of the loops whose writes the runtime learns of. */
    static Set<Block> describe(IrModule module, List<LoopStart> starts, boolean optimising) {
        Program program = new Program(module);
        List<Findings> all = starts.stream()
                .flatMap(start -> analyse(program, start).stream())
                .toList();
        Set<Block> proven = new HashSet<>();
        for (Findings findings : all) {
            Builder builder = Builder.before(module, findings.start().next());
            announce(module, builder, "outgrow_loop_footprint", findings.hint());
            findings.writes().ifPresent(writes -> {
                announce(module, builder, "outgrow_loop_writes", writes);
                proven.addAll(findings.loop().blocks());
            });
            if (optimising) {
                findings.longLoops().forEach(loop -> Attention.addTo(module, loop, findings.start()));
            }
        }
        return proven;
    }

    private static Optional<Findings> analyse(Program program, LoopStart start) {
        Value call = start.call();
        return IterationIndex.find(program.flowOf(call.block().function()), start.firstIteration())
                .map(index -> new Findings(
                        call,
                        index.loop(),
                        Footprint.hintFor(program, index, call),
                        WriteSet.of(program, index, call),
                        LongLoops.in(program, index.loop(), call)));
    }

    private static void announce(IrModule module, Builder builder, String receiver, Footprint footprint) {
        if (!footprint.regions().isEmpty()) {
            builder.call(
                    receiver,
                    module.nothing(),
                    FootprintEmitter.newSite(module),
                    FootprintEmitter.emit(module, footprint).value(),
                    FootprintEmitter.pack(builder, footprint.captures()));
        }
    }
}
