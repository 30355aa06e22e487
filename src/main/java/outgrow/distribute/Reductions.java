package outgrow.distribute;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Lets partial results travel with a barrier. libomp gets only a list of pointers to them; the runtime needs their
 * sizes too, which only the code that fills the list knows. Results that hold pointers stay where they are.
 */
final class Reductions {
    private static final List<String> NAMES = List.of("__kmpc_reduce", "__kmpc_reduce_nowait");

    // The arguments of those calls.
    private static final int LIST_BYTES = 3;
    private static final int LIST = 4;
    private static final int COMBINER = 5;

    /** As in runtime/openmp/reduction.c. */
    private static final long NOT_A_POINTER = -1;

    private Reductions() {}

    static boolean handles(String name) {
        return NAMES.contains(name);
    }

    static void rewrite(IrModule module, Decisions decisions) {
        for (Value call :
                NAMES.stream().flatMap(name -> module.callsOf(name).stream()).toList()) {
            module.promoteLocals(call.block().function());
            Builder builder = Builder.before(module, call);
            int count = (int) call.operand(LIST_BYTES).asNumber().orElseThrow() / Long.BYTES;
            decisions.reduction(
                    call,
                    IntStream.range(0, count)
                            .mapToObj(index -> storeOf(call.operand(LIST), index))
                            .flatMap(Optional::stream)
                            .toList());
            List<Value> sizes = IntStream.range(0, count)
                    .mapToObj(index -> storeOf(call.operand(LIST), index)
                            .flatMap(store -> sizeOf(module, builder, store.operand(0))))
                    .flatMap(Optional::stream)
                    .toList();
            Value result = sizes.size() == count
                    ? reduceByValue(builder, call, sizes)
                    : builder.call("outgrow_reduce_in_place", call.type(), call.operand(LIST), call.operand(COMBINER));
            // One selects the code that combines. Two would select libomp's atomic method, which can now be dropped.
            call.replaceWith(builder.resize(
                    builder.compare(Comparison.UNEQUAL, result, call.type().zero()), call.type(), false));
        }
    }

    private static Value reduceByValue(Builder builder, Value call, List<Value> sizes) {
        Value choice = call.block().terminator();
        boolean endsRegion = choice.opcode() == Opcode.SWITCH
                && Barriers.endsRegion(choice.block().successors().getFirst().first());
        Map<Value, Value> standIns = standInForScalars(builder, call.operand(LIST), sizes.size());
        Value result = builder.call(
                "outgrow_reduce",
                call.type(),
                builder.word(sizes.size()),
                call.operand(LIST),
                builder.words(sizes),
                call.operand(COMBINER),
                builder.word(endsRegion ? 1 : 0));
        standIns.forEach((partial, standIn) -> builder.store(builder.load(partial.allocatedType(), standIn), partial));
        return result;
    }

    /** A partial result whose address is not in the list can stay in a register, and its loop be vectorised. */
    private static Map<Value, Value> standInForScalars(Builder builder, Value list, int count) {
        Map<Value, Value> standIns = new LinkedHashMap<>();
        for (int index = 0; index < count; index++) {
            Value store = storeOf(list, index).orElseThrow();
            Value partial = store.operand(0);
            if (partial.opcode() == Opcode.ALLOCA
                    && partial.operand(0).asNumber().orElse(0) == 1
                    && !partial.allocatedType().isAggregate()) {
                Value standIn = builder.local(partial.allocatedType());
                builder.store(builder.load(partial.allocatedType(), partial), standIn);
                store.setOperand(0, standIn);
                standIns.put(partial, standIn);
            }
        }
        return standIns;
    }

    private static Optional<Value> storeOf(Value list, int index) {
        Stream<Value> slots = list.users().stream()
                .filter(user -> user.opcode() == Opcode.ELEMENT_POINTER)
                .filter(slot -> slot.operands().getLast().asNumber().orElse(-1) == index);
        return (index == 0 ? Stream.concat(Stream.of(list), slots) : slots)
                .flatMap(slot -> slot.users().stream()
                        .filter(user ->
                                user.opcode() == Opcode.STORE && user.operand(1).equals(slot)))
                .findFirst();
    }

    private static Optional<Value> sizeOf(IrModule module, Builder builder, Value entry) {
        return switch (entry.opcode()) {
            case INTEGER_TO_POINTER -> Optional.of(builder.word(NOT_A_POINTER));
            case ALLOCA ->
                Optional.of(entry.allocatedType())
                        .filter(type -> !type.containsPointer())
                        .map(type -> builder.binary(
                                Opcode.MULTIPLY, builder.toWord(entry.operand(0)), builder.word(module.sizeOf(type))));
            case ELEMENT_POINTER ->
                entry.operands().stream()
                                .skip(1)
                                .allMatch(index -> index.asNumber().orElse(-1) == 0)
                        ? sizeOf(module, builder, entry.operand(0))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }
}
