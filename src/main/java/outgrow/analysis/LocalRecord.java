package outgrow.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import outgrow.llvm.Value;

/**
 * A place in a local struct that the loop fills and hands to a function, as Fortran does with the descriptor of an array section.
 * It takes a field's only store for its value, which is good enough for a hint.
 */
record LocalRecord(Evolution owner, Value local, long offset) {
    // In a descriptor, by ISO_Fortran_binding.h as flang has it.
    private static final int ELEMENT_BYTES = 8;
    private static final int RANK = 20;
    private static final int FIRST_EXTENT = 32;
    private static final int FIRST_STRIDE = 40;
    private static final int BYTES_FOR_A_DIMENSION = 24;

    /** Follows a pointer up the calls. */
    static Optional<LocalRecord> at(Evolution evolution, Value pointer) {
        if (pointer.isParameter()) {
            return evolution
                    .argumentFor(pointer)
                    .flatMap(
                            argument -> at(argument.evolution(), argument.user().operand(argument.index())));
        }
        return switch (pointer.opcode()) {
            case ALLOCA ->
                Optional.of(new LocalRecord(evolution, pointer, 0))
                        .filter(_ -> pointer.allocatedType().isStruct());
            case ELEMENT_POINTER ->
                at(evolution, pointer.operand(0))
                        .flatMap(base -> offsetOf(evolution, pointer).map(base::plus));
            default -> Optional.empty();
        };
    }

    /** Empty if it is stored before the loop, and so can be read from memory. */
    Optional<Polynomial> value() {
        return stored().map(Operand::polynomial);
    }

    Optional<Operand> stored() {
        List<Value> stores = storesThrough(local, 0).limit(2).toList();
        return stores.size() == 1 && !owner.isGiven(stores.getFirst())
                ? Optional.of(new Operand(owner, stores.getFirst(), 0))
                : Optional.empty();
    }

    /** All elements of the array section that this descriptor describes. */
    Optional<Access> section(Use use, List<Span> around) {
        Polynomial address = field(0);
        List<Span> spans = new ArrayList<>(around);
        OptionalLong rank = field(RANK).asNumber();
        for (long dimension = rank.orElse(0) - 1; dimension >= 0; dimension--) {
            Symbol.Counter counter = new Symbol.Counter();
            spans.add(new Span(counter, Polynomial.ZERO, field(FIRST_EXTENT + dimension * BYTES_FOR_A_DIMENSION)));
            address =
                    address.plus(Polynomial.of(counter).times(field(FIRST_STRIDE + dimension * BYTES_FOR_A_DIMENSION)));
        }
        return Optional.of(new Access(address, field(ELEMENT_BYTES), use, spans))
                .filter(access -> rank.isPresent() && access.isKnown());
    }

    private LocalRecord plus(long bytes) {
        return new LocalRecord(owner, local, offset + bytes);
    }

    private Polynomial field(long bytes) {
        return plus(bytes).value().orElse(Polynomial.UNKNOWN);
    }

    private Stream<Value> storesThrough(Value pointer, long reached) {
        return pointer.users().stream().flatMap(user -> switch (user.opcode()) {
            case STORE -> reached == offset && user.operand(1).equals(pointer) ? Stream.of(user) : Stream.empty();
            case ELEMENT_POINTER ->
                offsetOf(owner, user).filter(more -> reached + more <= offset).stream()
                        .flatMap(more -> storesThrough(user, reached + more));
            default -> Stream.empty();
        });
    }

    private static Optional<Long> offsetOf(Evolution evolution, Value elementPointer) {
        return elementPointer.operands().stream().skip(1).allMatch(Value::isConstant)
                ? evolution.offsetOf(elementPointer).asNumber().stream().boxed().findFirst()
                : Optional.empty();
    }
}
