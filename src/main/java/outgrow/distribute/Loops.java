package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Footprint;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Hands worksharing loops to the runtime, each with a function that computes its footprint. */
final class Loops {
    private Loops() {}

    static void rewrite(IrModule module) {
        List<LoopStart> starts = LoopStart.replaceAll(module);
        Program program = new Program(module);
        for (LoopStart start : starts) {
            indexOf(start, program.flowOf(start.call().block().function()))
                    .map(index -> Footprint.hintFor(program, index, start.call()))
                    .filter(footprint -> !footprint.regions().isEmpty())
                    .ifPresent(footprint -> announce(module, start.call(), footprint));
        }
    }

    /** The phi that runs through the iterations. With chunks, the first one found belongs to the loop over chunks. */
    private static Optional<Value> indexOf(LoopStart start, ControlFlow flow) {
        Optional<Value> index = Optional.empty();
        Set<Value> starts = new HashSet<>(Set.of(start.firstIteration()));
        for (Loop loop : flow.loops()) {
            for (Value phi : loop.header().instructions()) {
                if (index.isEmpty() && phi.opcode() == Opcode.PHI && entersWith(phi, loop, starts)) {
                    starts.add(phi);
                    index = Optional.of(phi).filter(_ -> stepsByOne(phi));
                }
            }
        }
        return index;
    }

    private static boolean entersWith(Value phi, Loop loop, Set<Value> values) {
        return phi.incoming().stream().anyMatch(way -> !loop.contains(way.from()) && values.contains(way.value()));
    }

    private static boolean stepsByOne(Value phi) {
        return phi.operands().stream()
                .anyMatch(next -> next.opcode() == Opcode.ADD
                        && next.operand(0).equals(phi)
                        && next.operand(1).asNumber().orElse(0) == 1);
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
