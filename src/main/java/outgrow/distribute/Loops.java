package outgrow.distribute;

import static java.util.stream.Collectors.toSet;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.analysis.Footprint;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.LongLoops;
import outgrow.analysis.Loop;
import outgrow.analysis.MaySet;
import outgrow.analysis.Program;
import outgrow.analysis.WriteSet;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Tells the runtime what each worksharing loop will probably touch, what it may write, and all that it may touch. */
final class Loops {
    // As in runtime/openmp/overlap.c.
    private static final int LEADS_TO_BARRIER = 1;
    private static final int RUNS_IN_PIECES = 2;

    private record Findings(
            Value start,
            Loop loop,
            Footprint hint,
            Optional<Footprint> writes,
            Optional<MaySet> maySet,
            List<Loop> longLoops) {}

    private final IrModule module;
    private final IdentityHashMap<Footprint, Function> emitted = new IdentityHashMap<>();

    private Loops(IrModule module) {
        this.module = module;
    }

    /** Returns the blocks of the loops whose writes the runtime learns of. */
    static Set<Block> describe(IrModule module, List<LoopStart> starts, boolean optimising, Decisions decisions) {
        Program program = new Program(module);
        List<Findings> all = starts.stream()
                .flatMap(start -> analyse(program, start, optimising, decisions).stream())
                .toList();
        all.forEach(new Loops(module)::describe);
        return all.stream()
                .filter(findings -> findings.writes().isPresent())
                .flatMap(findings -> findings.loop().blocks().stream())
                .collect(toSet());
    }

    private static Optional<Findings> analyse(
            Program program, LoopStart start, boolean optimising, Decisions decisions) {
        Value call = start.call();
        Optional<IterationIndex> found =
                IterationIndex.find(program.flowOf(call.block().function()), start.firstIteration());
        decisions.worksharing(call, start.schedule(), found);
        return found.map(index -> {
            Optional<WriteSet> writes = WriteSet.of(program, index, call);
            Optional<MaySet> maySet = writes.filter(_ -> optimising && start.givesOneBlock())
                    .flatMap(set -> MaySet.of(program, index.loop(), call, set));
            return new Findings(
                    call,
                    index.loop(),
                    maySet.map(MaySet::footprint)
                            .filter(Footprint::isFlat)
                            .orElseGet(() -> Footprint.hintFor(program, index, call)),
                    writes.map(WriteSet::footprint),
                    maySet,
                    optimising ? LongLoops.in(program, index.loop(), call) : List.of());
        });
    }

    private void describe(Findings findings) {
        Value rest = findings.start().next();
        Builder builder = Builder.before(module, rest);
        announce(builder, "outgrow_loop_footprint", findings.hint(), List.of());
        findings.writes().ifPresent(writes -> announce(builder, "outgrow_loop_writes", writes, List.of()));
        findings.longLoops().forEach(loop -> Attention.addTo(module, loop, findings.start()));
        findings.maySet().ifPresent(maySet -> offerOverlap(findings, maySet, rest));
    }

    /** Only a long loop has an interior that is worth hiding a halo behind. */
    private void offerOverlap(Findings findings, MaySet maySet, Value rest) {
        Optional<Block> exit =
                maySet.pieceExit().filter(_ -> findings.longLoops().contains(findings.loop()));
        int flags = (maySet.leadsToBarrier() ? LEADS_TO_BARRIER : 0) | (exit.isPresent() ? RUNS_IN_PIECES : 0);
        if (flags != 0) {
            Builder builder = Builder.before(module, rest);
            Value share = findings.start().arguments().getLast();
            announce(builder, "outgrow_loop_may_set", maySet.footprint(), List.of(builder.word(flags), share));
            exit.ifPresent(block -> repeatForPieces(findings.loop(), block, rest, share));
        }
    }

    /** Leads the way out of the loop back to {@code rest}, where it reads its share. */
    private void repeatForPieces(Loop loop, Block exit, Value rest, Value share) {
        Builder.splitBefore(module, rest);
        Block after = loop.after(exit);
        Block between = exit.function().addBlock();
        exit.terminator().replaceOperand(after.label(), between.label());
        Builder builder = Builder.atEnd(module, between);
        Value again = builder.call("outgrow_loop_next_piece", module.word(), share);
        builder.branch(builder.compare(Comparison.UNEQUAL, again, builder.word(0)), rest.block(), after);
    }

    private void announce(Builder builder, String receiver, Footprint footprint, List<Value> more) {
        if (!footprint.regions().isEmpty()) {
            Function function = emitted.computeIfAbsent(footprint, _ -> FootprintEmitter.emit(module, footprint));
            List<Value> common = List.of(
                    FootprintEmitter.newSite(module),
                    function.value(),
                    FootprintEmitter.pack(builder, footprint.captures()));
            builder.call(
                    receiver,
                    module.nothing(),
                    Stream.concat(common.stream(), more.stream()).toArray(Value[]::new));
        }
    }
}
