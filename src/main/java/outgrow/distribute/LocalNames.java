package outgrow.distribute;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.llvm.Builder;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Tells a profile the names of the local variables that a region shares. It needs full debug information. */
final class LocalNames {
    private static final int FRAME = 1;

    private LocalNames() {}

    static void announce(IrModule module) {
        DebugInfo debug = new DebugInfo(module);
        List<Value> forks = module.callsOf("outgrow_fork");
        for (Function function :
                forks.stream().map(fork -> fork.block().function()).distinct().toList()) {
            Map<Value, String> names = debug.bindingsIn(function).stream()
                    .filter(Binding::isAddress)
                    .collect(toMap(Binding::value, Binding::name, (first, _) -> first));
            ControlFlow flow = new ControlFlow(function);
            forks.stream()
                    .filter(fork -> flow.isReachable(fork.block()))
                    .forEach(fork -> sharedBy(fork, names.keySet()).stream()
                            .filter(local ->
                                    flow.isReachable(local.block()) && flow.dominates(local.block(), fork.block()))
                            .forEach(local -> announce(module, fork, local, names.getOrDefault(local, ""))));
        }
    }

    private static void announce(IrModule module, Value fork, Value local, String name) {
        Builder builder = Builder.before(module, fork);
        Value bytes = builder.binary(
                Opcode.MULTIPLY,
                builder.resize(local.operand(0), module.word(), false),
                builder.word(module.sizeOf(local.allocatedType())));
        builder.call("outgrow_name_local", module.nothing(), local, bytes, builder.text(name));
    }

    /** The frame holds their addresses, or that of a struct in which flang has put them. */
    private static List<Value> sharedBy(Value fork, Set<Value> named) {
        Set<Value> reached = new LinkedHashSet<>();
        for (Deque<Value> pending = new ArrayDeque<>(List.of(fork.operand(FRAME))); !pending.isEmpty(); ) {
            storedIn(pending.pop())
                    .map(Value::withoutOffsets)
                    // A large array is on the stack, unless it got room on the heap; then its size here is zero.
                    .map(pointer -> pointer.opcode() == Opcode.SELECT ? pointer.operand(1) : pointer)
                    .filter(pointer ->
                            pointer.opcode() == Opcode.ALLOCA && reached.add(pointer) && !named.contains(pointer))
                    .forEach(pending::add);
        }
        return reached.stream().filter(named::contains).toList();
    }

    private static Stream<Value> storedIn(Value place) {
        return place.users().stream().flatMap(user -> switch (user.opcode()) {
            case STORE -> user.operand(1).equals(place) ? Stream.of(user.operand(0)) : Stream.empty();
            case ELEMENT_POINTER -> storedIn(user);
            default -> Stream.<Value>empty();
        });
    }
}
