package outgrow.distribute;

import java.util.List;
import outgrow.analysis.Loop;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Makes a long loop answer other ranks every few microseconds. It counts down in a register, and the runtime chooses the
 * stride. To the optimiser the call touches none of the program's memory: it does only what the runtime's helper thread
 * may do at any moment.
 */
final class Attention {
    static final String COUNT_DOWN = "outgrow.count_down";

    private Attention() {}

    /** {@code start} comes before the loop. */
    static void addTo(IrModule module, Loop loop, Value start) {
        Builder before = Builder.before(module, start);
        Value leftAndStride = before.words(List.of(before.word(1), before.word(0)));
        Function countDown = module.function(COUNT_DOWN).orElseGet(() -> defineCountDown(module));
        for (Block latch : loop.latches()) {
            Builder.before(module, latch.terminator()).call(countDown, List.of(leftAndStride));
        }
    }

    private static Function defineCountDown(IrModule module) {
        Function attend = module.declare("outgrow_attend", module.word().functionOf(List.of(module.word())))
                .with(Attribute.HIDDEN_MEMORY_ONLY, Attribute.NO_UNWIND, Attribute.WILL_RETURN, Attribute.COLD);
        Function function = module.define(COUNT_DOWN, module.nothing().functionOf(List.of(module.pointer())))
                .with(Attribute.ALWAYS_INLINE);
        Value state = function.parameters().getFirst();
        Block due = function.addBlock();
        Block done = function.addBlock();
        Builder entry = Builder.atEnd(module, function.entry());
        Value left = entry.binary(Opcode.SUBTRACT, entry.load(module.word(), state), entry.word(1));
        entry.store(left, state);
        entry.branch(entry.compare(Comparison.EQUAL, left, entry.word(0)), due, done);
        Builder builder = Builder.atEnd(module, due);
        Value stride = builder.call(attend, List.of(builder.load(module.word(), builder.wordAt(state, 1))));
        builder.store(stride, state);
        builder.store(stride, builder.wordAt(state, 1));
        builder.jump(done);
        Builder.atEnd(module, done).returnNothing();
        return function;
    }
}
