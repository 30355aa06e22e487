package outgrow.typecheck;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.SourceType;
import outgrow.llvm.Value;

/** The type that the program gives a fresh pointer, by storing it, returning it or passing it on. */
final class Destinations {
    /** The element type, and the pointer's name or nothing. */
    record Destination(Optional<Layout> layout, String name) {}

    private static final int MOST_VALUES = 64;

    private final Subject subject;
    private final Set<Value> visited = new HashSet<>();
    private final List<Destination> found = new ArrayList<>();

    private Destinations(Subject subject) {
        this.subject = subject;
    }

    /** It has no layout if the program takes the pointer for several types. */
    static Destination of(Subject subject, Value pointer) {
        Destinations search = new Destinations(subject);
        search.follow(pointer);
        List<Destination> typed =
                search.found.stream().filter(each -> each.layout().isPresent()).toList();
        boolean agree = typed.stream()
                        .map(each -> each.layout().orElseThrow().identity())
                        .distinct()
                        .count()
                == 1;
        String name = Stream.concat(typed.stream(), search.found.stream())
                .map(Destination::name)
                .filter(each -> !each.equals("this"))
                .findFirst()
                .orElse("");
        return new Destination(agree ? typed.getFirst().layout() : Optional.empty(), name);
    }

    /** For a pointer that a callee fills in. */
    static Destination behind(Subject subject, Value call, int argument) {
        return subject.declarations()
                .pointerAt(call.block().function(), call.operand(argument))
                .map(pointer -> new Destination(elementOf(subject, pointer.type()), pointer.name()))
                .orElse(new Destination(Optional.empty(), ""));
    }

    /** On the heap, single bytes are storage for anything. */
    static Optional<Layout> elementOf(Subject subject, SourceType pointer) {
        return pointer.target()
                .filter(_ -> pointer.kind() == SourceType.Kind.POINTER)
                .flatMap(type -> onHeap(subject, type));
    }

    static Optional<Layout> onHeap(Subject subject, SourceType type) {
        return Optional.of(subject.descriptions().layoutOf(type)).filter(layout -> layout.bytes() > 1);
    }

    private void follow(Value pointer) {
        if (visited.size() > MOST_VALUES || !visited.add(pointer)) {
            return;
        }
        for (Value user : pointer.users()) {
            switch (user.opcode()) {
                case PHI, SELECT -> follow(user);
                case STORE -> {
                    if (user.operand(0).equals(pointer)) {
                        stored(user);
                    }
                }
                case RETURN ->
                    subject.debug()
                            .resultOf(user.block().function())
                            .ifPresent(type -> found.add(new Destination(elementOf(subject, type), "")));
                case CALL, INVOKE -> passed(pointer, user);
                default -> {}
            }
        }
    }

    private void stored(Value store) {
        Value slot = store.operand(1);
        Destination destination = behind(subject, store, 1);
        found.add(destination);
        if (destination.layout().isEmpty() && slot.opcode() == Opcode.ALLOCA && holdsOnly(store)) {
            slot.users().stream().filter(user -> user.opcode() == Opcode.LOAD).forEach(this::follow);
        }
    }

    /** Whether the variable holds nothing else but null, or is only ever returned. */
    private boolean holdsOnly(Value store) {
        Value slot = store.operand(1);
        return slot.users().stream()
                        .allMatch(user -> user.equals(store)
                                || user.calls("llvm.")
                                || user.opcode() == Opcode.LOAD
                                || (user.opcode() == Opcode.STORE
                                        && user.operand(0).isConstant()))
                || slot.users().stream()
                        .filter(user -> user.opcode() != Opcode.STORE)
                        .allMatch(load -> load.opcode() == Opcode.LOAD
                                && load.users().stream().allMatch(user -> user.opcode() == Opcode.RETURN));
    }

    /** Only a result that is handed straight on counts: a later callee may take a part of the block for something else. */
    private void passed(Value pointer, Value call) {
        int index = call.arguments().indexOf(pointer);
        if (pointer.opcode() != Opcode.LOAD && index >= 0) {
            call.callee()
                    .filter(Function::hasBody)
                    .map(Function::parameters)
                    .filter(all -> index < all.size())
                    .ifPresent(all -> follow(all.get(index)));
        }
    }
}
