package outgrow.distribute;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.analysis.Obstacle;
import outgrow.analysis.Program;
import outgrow.analysis.SplittableLoop;
import outgrow.analysis.Verdict;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * Offers serial loops to the runtime, which runs one as a parallel loop if it is large and its parts do not conflict. So
 * an array is initialised where it will be used. The original loop stays, and starts where the runtime left off.
 */
final class SerialLoops {
    /** A loop with fewer iterations is left to the loops inside it, if it has any. */
    private static final long FEWEST_AROUND_OTHERS = 16;

    private static final long FEWEST_INNERMOST = 16_384;

    /** Offering a loop costs code, and a test each time that it starts. */
    private static final int LEVELS_IN_A_NEST = 2;

    private record Offer(SplittableLoop split, long fewest) {}

    private SerialLoops() {}

    static void rewrite(IrModule module, List<Function> serial, Decisions decisions) {
        Program program = new Program(module);
        List<Offer> offers = serial.stream()
                .filter(function -> !new ControlFlow(function).loops().isEmpty())
                .flatMap(function -> choose(program, program.flowOf(function), decisions).stream())
                .toList();
        // Outer loops come first, so that their copies are made before the inner ones change.
        offers.forEach(offer -> insert(module, offer));
    }

    private static List<Offer> choose(Program program, ControlFlow flow, Decisions decisions) {
        List<Offer> offers = new ArrayList<>();
        for (Loop loop : flow.loops()) {
            boolean innermost =
                    flow.loops().stream().noneMatch(other -> !other.equals(loop) && loop.contains(other.header()));
            boolean calls = loop.instructions().stream()
                    .anyMatch(each -> each.calls("llvm.mem")
                            || each.callee().filter(Function::hasBody).isPresent());
            long fewest = innermost && !calls ? FEWEST_INNERMOST : FEWEST_AROUND_OTHERS;
            long offeredAround = offers.stream()
                    .filter(offer -> offer.split().loop().contains(loop.header()))
                    .count();
            if (offeredAround < (innermost ? 1 : LEVELS_IN_A_NEST)) {
                Verdict<SplittableLoop> verdict = SplittableLoop.of(program, loop)
                        .require(
                                split -> split.count().asNumber().orElse(fewest) >= fewest,
                                Obstacle.Kind.SHORT,
                                loop.header().terminator());
                decisions.serialLoop(loop, verdict, fewest);
                if (verdict instanceof Verdict.Found<SplittableLoop>(SplittableLoop split)) {
                    offers.add(new Offer(split, fewest));
                }
            }
        }
        return offers;
    }

    private static void insert(IrModule module, Offer offer) {
        SplittableLoop split = offer.split();
        Builder builder = Builder.before(module, split.preheader().terminator());
        Value count = new PolynomialEmitter(module, builder).valueOf(split.count());
        List<Value> arguments = Stream.of(
                        List.of(count),
                        LoopPart.inputsOf(split.loop()),
                        split.footprint().captures())
                .flatMap(List::stream)
                .map(builder::freeze)
                .toList();
        Value done = builder.call(
                offerFunction(module, offer, arguments.stream().map(Value::type).toList()), arguments);
        split.steps().forEach((phi, step) -> {
            int way = phi.incoming().stream().map(Value.Incoming::from).toList().indexOf(split.preheader());
            phi.setOperand(way, LoopPart.advanced(module, builder, phi.operand(way), step, done));
        });
    }

    /** Takes the count, the loop's inputs and the footprint's captures. Returns how many iterations have been run. */
    private static Function offerFunction(IrModule module, Offer offer, List<Type> types) {
        SplittableLoop split = offer.split();
        Function function = module.define("outgrow.offer", module.word().functionOf(types))
                .withTargetOf(split.preheader().function())
                .with(Attribute.ALWAYS_INLINE);
        List<Value> parameters = function.parameters();
        Value count = parameters.getFirst();
        Block small = function.addBlock();
        Block large = function.addBlock();
        Builder entry = Builder.atEnd(module, function.entry());
        entry.branch(entry.compare(Comparison.LESS, count, entry.word(offer.fewest())), small, large);
        Builder.atEnd(module, small).returnValue(entry.word(0));

        Builder builder = Builder.atEnd(module, large);
        int inputsEnd = parameters.size() - split.footprint().captures().size();
        Frame frame = Frame.pack(module, builder, parameters.subList(1, inputsEnd), List.of());
        builder.returnValue(builder.call(
                "outgrow_split_loop",
                module.word(),
                count,
                LoopPart.emit(module, split, frame).value(),
                frame.address(),
                FootprintEmitter.newSite(module),
                FootprintEmitter.emit(module, split.footprint()).value(),
                FootprintEmitter.pack(builder, parameters.subList(inputsEnd, parameters.size()))));
        return function;
    }
}
