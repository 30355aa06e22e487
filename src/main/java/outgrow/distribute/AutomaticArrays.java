package outgrow.distribute;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.llvm.Attribute;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Lets the runtime put large local arrays of serial code on the heap. A stack is never divided among the ranks. */
public final class AutomaticArrays {
    /** As in runtime/memory/automatic.c. */
    private static final long LARGE_BYTES = 1 << 20;

    private static final int ALIGNMENT = 64;

    private AutomaticArrays() {}

    static void rewrite(IrModule module, List<Function> serial) {
        for (Function function : serial) {
            List<Value> instructions = function.instructions();
            List<Value> returns = instructions.stream()
                    .filter(each -> each.opcode() == Opcode.RETURN || each.opcode() == Opcode.RESUME)
                    .toList();
            among(module, instructions).forEach(array -> move(module, array, returns));
        }
    }

    /** The local variables that may move, if these instructions are serial code. */
    public static List<Value> among(IrModule module, List<Value> instructions) {
        if (instructions.stream().anyMatch(Value::mustBeTailCall)) {
            return List.of(); // nothing may come between it and the return
        }
        return instructions.stream()
                .filter(each -> each.opcode() == Opcode.ALLOCA && mayBeLarge(module, each))
                .filter(array -> array.alignment() <= ALIGNMENT)
                .toList();
    }

    /** The instruction whose source line an array's allocation gets. clang gives none to an array of fixed size. */
    public static Optional<Value> declarationOf(Value array) {
        return Stream.concat(Stream.of(array), array.users().stream())
                .filter(each -> DebugInfo.placeOf(each).isPresent())
                .min(Comparator.comparingInt(each -> each.equals(array)
                        ? 0
                        : DebugInfo.placeOf(each).orElseThrow().line()));
    }

    /** Bytes may come from {@code alloca()}, whose earlier results stay alive when it is reached again. */
    private static boolean mayBeLarge(IrModule module, Value array) {
        long elementBytes = module.sizeOf(array.allocatedType());
        return elementBytes > 1
                && array.operand(0).asNumber().stream().allMatch(count -> count * elementBytes >= LARGE_BYTES);
    }

    private static void move(IrModule module, Value array, List<Value> returns) {
        Type pointer = module.pointer();
        declarationOf(array).ifPresent(declaration -> DebugInfo.copyPlace(declaration, array));
        array.users().stream().filter(user -> user.calls("llvm.lifetime")).forEach(Value::erase);
        List<Value> users = array.users();

        Builder before = Builder.before(module, array);
        Value slot = before.local(pointer);
        Builder.before(module, slot.next()).store(pointer.zero(), slot);
        Value count = array.operand(0);
        Value bytes = before.binary(
                Opcode.MULTIPLY,
                before.resize(count, module.word(), false),
                before.word(module.sizeOf(array.allocatedType())));
        Function allocate = module.declare(
                        "outgrow_automatic_array", pointer.functionOf(List.of(module.word(), pointer)))
                .with(Attribute.NO_UNWIND)
                .returningFreshMemory();
        Value onHeap = before.call(allocate, List.of(bytes, before.load(pointer, slot)));
        before.store(onHeap, slot);
        Value stays = before.compare(Comparison.EQUAL, onHeap, pointer.zero());
        array.setOperand(0, before.select(stays, count, count.type().zero()));

        Value chosen = Builder.before(module, array.next()).select(stays, array, onHeap);
        users.forEach(user -> user.replaceOperand(array, chosen));
        for (Value exit : returns) {
            Builder builder = Builder.before(module, exit);
            builder.call("outgrow_automatic_array", pointer, builder.word(0), builder.load(pointer, slot));
        }
    }
}
