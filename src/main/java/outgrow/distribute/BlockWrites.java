package outgrow.distribute;

import java.util.List;
import outgrow.analysis.Writes;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Offers serial code's large {@code memset} and {@code memcpy} to the runtime, which has each rank do its own part. */
final class BlockWrites {
    private static final long FEWEST_BYTES = 256 << 10;
    private static final int LENGTH = 2;

    private BlockWrites() {}

    static void rewrite(IrModule module, List<Function> serial) {
        serial.stream()
                .flatMap(function -> function.instructions().stream())
                .filter(call -> Writes.isBlockWrite(call)
                        && call.operand(LENGTH).asNumber().orElse(FEWEST_BYTES) >= FEWEST_BYTES
                        && call.operand(0).withoutOffsets().opcode() != Opcode.ALLOCA
                        && call.operand(LENGTH + 1).asNumber().orElse(1) == 0) // not volatile
                .toList()
                .forEach(call -> offer(module, call));
    }

    /** The call stays, for what the runtime leaves: all or nothing. */
    private static void offer(IrModule module, Value call) {
        boolean fills = call.calls("llvm.memset");
        Builder builder = Builder.before(module, call);
        Value length = builder.resize(call.operand(LENGTH), module.word(), false);
        List<Value> arguments =
                List.of(call.operand(0), fills ? builder.toWord(call.operand(1)) : call.operand(1), length);
        String name = fills ? "fill" : "copy";
        Function offer = module.function("outgrow.offer." + name).orElseGet(() -> defineOffer(module, name, arguments));
        call.setOperand(
                LENGTH,
                builder.resize(
                        builder.call(offer, arguments), call.operand(LENGTH).type(), false));
    }

    private static Function defineOffer(IrModule module, String name, List<Value> example) {
        Function function = module.define(
                        "outgrow.offer." + name,
                        module.word()
                                .functionOf(example.stream().map(Value::type).toList()))
                .with(Attribute.ALWAYS_INLINE);
        Value length = function.parameters().getLast();
        Block small = function.addBlock();
        Block large = function.addBlock();
        Builder entry = Builder.atEnd(module, function.entry());
        entry.branch(entry.compare(Comparison.LESS, length, entry.word(FEWEST_BYTES)), small, large);
        Builder.atEnd(module, small).returnValue(length);
        Builder builder = Builder.atEnd(module, large);
        builder.returnValue(builder.call(
                "outgrow_split_" + name, module.word(), function.parameters().toArray(Value[]::new)));
        return function;
    }
}
