package outgrow.distribute;

import java.util.List;
import outgrow.analysis.Footprint;
import outgrow.analysis.Polynomial;
import outgrow.analysis.Region;
import outgrow.analysis.Span;
import outgrow.analysis.Symbol;
import outgrow.analysis.Use;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Writes a footprint as a function of the captured values and the first and last iteration. */
record FootprintEmitter(IrModule module, Function function, Value dimensions) {
    // As in runtime/memory/evaluation.h.
    private static final int TOUCH_WRITES = 1;
    private static final int TOUCH_VARIES = 2;
    private static final int TOUCH_STEERS = 4;

    private static final int PAGE_BYTES = 4096;

    /** As in runtime/memory/footprint.h. */
    private static final int SITE_WORDS = 3;

    /** Where the runtime keeps what it has learnt about a loop. */
    static Value newSite(IrModule module) {
        Variable site = module.defineVariable("outgrow.site", module.word().arrayOf(SITE_WORDS));
        site.moveTo(".bss.outgrow.private");
        return site.address();
    }

    /** The footprint function's first argument. */
    static Value pack(Builder builder, List<Value> captures) {
        return builder.words(captures.stream()
                .map(value -> builder.toWord(builder.freeze(value)))
                .toList());
    }

    static Function emit(IrModule module, Footprint footprint) {
        Type signature = module.nothing().functionOf(List.of(module.pointer(), module.word(), module.word()));
        // It runs rarely and spends its time in the runtime, so optimising it would only slow the build.
        Function function =
                module.define("outgrow.footprint", signature).with(Attribute.DO_NOT_OPTIMISE, Attribute.NO_INLINE);
        Builder entry = Builder.atEnd(module, function.entry());
        int rank = footprint.regions().stream()
                .mapToInt(region -> region.dimensions().size())
                .max()
                .orElse(0);
        FootprintEmitter emitter =
                new FootprintEmitter(module, function, entry.local(module.word().arrayOf(2L * rank)));

        PolynomialEmitter place = new PolynomialEmitter(module, entry);
        List<Value> parameters = function.parameters();
        List<Value> captures = footprint.captures();
        for (int i = 0; i < captures.size(); i++) {
            place.computed()
                    .put(
                            new Symbol.Given(captures.get(i)),
                            entry.load(module.word(), entry.wordAt(parameters.get(0), i)));
        }
        place.computed().put(Symbol.Bound.FIRST, parameters.get(1));
        place.computed().put(Symbol.Bound.LAST, parameters.get(2));
        for (Polynomial positive : footprint.positive()) {
            entry.call("outgrow_require_positive", module.nothing(), place.valueOf(positive));
        }
        for (Region region : footprint.regions()) {
            place = emitter.enumerate(place, region, 0);
        }
        place.builder().returnNothing();
        return function;
    }

    /** Returns the place after the loops. */
    private PolynomialEmitter enumerate(PolynomialEmitter before, Region region, int level) {
        if (level == region.enumerated().size()) {
            touch(before, region);
            return before;
        }
        Span span = region.enumerated().get(level);
        Value counter = before.builder().local(module.word());
        before.builder().store(before.valueOf(span.start()), counter);
        Value end = before.valueOf(span.start().plus(span.count()));
        Block test = function.addBlock();
        Block body = function.addBlock();
        Block after = function.addBlock();
        before.builder().jump(test);

        Builder tester = Builder.atEnd(module, test);
        Value current = tester.load(module.word(), counter);
        tester.branch(tester.compare(Comparison.LESS, current, end), body, after);

        PolynomialEmitter inside = before.at(Builder.atEnd(module, body));
        inside.computed().put(span.counter(), current);
        Builder latch = enumerate(inside, region, level + 1).builder();
        latch.store(latch.binary(Opcode.ADD, current, latch.word(1)), counter);
        latch.jump(test);
        return before.at(Builder.atEnd(module, after));
    }

    /** The loads bring the pages in. Their bytes go to the runtime only so that they are not optimised away. */
    private void probe(PolynomialEmitter place, Region region) {
        for (Polynomial address :
                List.of(region.base(), region.base().plus(region.size()).plus(-1))) {
            Value positive = place.valueOf(address.load(module.integer(8)).plus(1 - Byte.MIN_VALUE));
            place.builder().call("outgrow_require_positive", module.nothing(), positive);
        }
    }

    private void touch(PolynomialEmitter place, Region region) {
        if (region.use() == Use.PROBE
                && region.isPartOfVariable()
                && region.size().constantTerm() <= PAGE_BYTES) {
            probe(place, region);
            return;
        }
        Builder builder = place.builder();
        int word = 0;
        for (Region.Dimension dimension : region.dimensions()) {
            for (Polynomial part : List.of(dimension.stride(), dimension.count())) {
                builder.store(place.valueOf(part), builder.wordAt(dimensions, word++));
            }
        }
        int use = switch (region.use()) {
            case READ, PROBE -> 0;
            case STEER -> TOUCH_STEERS;
            case WRITE -> TOUCH_WRITES;
        };
        builder.call(
                "outgrow_touch",
                module.nothing(),
                builder.word(use | (region.varies() ? TOUCH_VARIES : 0)),
                place.valueOf(region.base()),
                place.valueOf(region.size()),
                builder.word(region.dimensions().size()),
                dimensions);
    }
}
