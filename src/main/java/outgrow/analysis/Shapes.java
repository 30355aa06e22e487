package outgrow.analysis;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Shape.Unit;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Loaded;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Gives the accesses of one loop their {@link Shape}. {@code variables} are the values of the loop's own, the outermost first. */
record Shapes(SourceNames names, Evolution evolution, List<Polynomial> variables, Predicate<Value> isInLoop) {
    /** An inner loop with fewer iterations runs through components or neighbours, not along a dimension. */
    private static final long FEW = 16;

    /** Strides that differ by less than a factor of two count as alike. */
    private static final double ALIKE_DIGITS = 0.3;

    private static final double ELEMENT_DIGITS = Math.log10(256);

    private static final double ROW_DIGITS = 1.5 * Strides.EXTENT_DIGITS;

    private record Inner(Counter counter, Polynomial stride, double digits, OptionalLong count) {
        boolean isShort() {
            return count.orElse(FEW) < FEW;
        }
    }

    /** Empty for a scalar. */
    Optional<Shape> of(Access original, Operand pointer) {
        Optional<Operand> thread = pointer.expression(each -> !loadsNumber(each)).stream()
                .filter(each -> each.value().calls("omp_get_thread_num"))
                .findFirst();
        Counter whole = original.spans().getFirst().counter();
        if (thread.isPresent() && !original.address().mentions(whole) && !isIndirect(pointer)) {
            OptionalLong bytes = original.address()
                    .slopeIn(new Symbol.Given(thread.get().value()))
                    .asNumber();
            return Optional.of(new Shape.PerThread(
                    bytes.isPresent() || !isElementOfFlatArray(pointer, thread.get())
                            ? bytes
                            : original.size().asNumber()));
        }
        if (!original.address().isKnown()) {
            if (pointer.expression(each -> each.value().type().isPointer()).stream()
                    .noneMatch(Shapes::mayStep)) {
                return Optional.empty(); // such as the node of a list
            }
            return Optional.of(
                    isIndirect(pointer)
                            ? new Shape.Indirect(tableOf(pointer))
                            : new Shape.Unknown(obstacleIn(pointer)));
        }
        if (!original.address().mentions(whole)) {
            return Strides.varies(original.address()) ? Optional.of(new Shape.Whole()) : Optional.empty();
        }
        // flang divides twice for three collapsed loops.
        Access access = original.uncollapsed(_ -> {}).uncollapsed(_ -> {});
        Polynomial flat = Strides.flattened(access.address(), Strides::varies);
        List<Loaded> lookups = Strides.loadsIn(flat).stream()
                .filter(loaded -> Strides.varies(loaded.address()))
                .toList();
        Counter divided = access.spans().getFirst().counter();
        if (lookups.stream().anyMatch(lookup -> lookup.address().mentions(divided))) {
            return Optional.of(
                    isListed(access, flat, lookups)
                            ? new Shape.Listed(tableOf(pointer))
                            : new Shape.Indirect(tableOf(pointer)));
        }
        boolean direct = flat.equals(access.address());
        // A table that only inner loops index, as in a[i][next[j]], does not change which thread uses which part.
        for (Loaded lookup : lookups.reversed()) {
            Symbol counter = lookup.address().symbols().stream()
                    .filter(Counter.class::isInstance)
                    .findFirst()
                    .orElseThrow();
            flat = flat.substitute(lookup, Polynomial.of(counter));
        }
        return Optional.of(regular(access, flat, pointer, direct));
    }

    /** It is {@code direct} unless it goes through a table of pointers. */
    private Shape regular(Access access, Polynomial flat, Operand pointer, boolean direct) {
        Polynomial interior = Strides.interior(flat);
        Polynomial address = names.isFortran() ? withDescriptors(interior) : interior;
        Polynomial stride = address.slopeIn(access.spans().getFirst().counter());
        List<Inner> inner = access.spans().stream()
                .skip(1)
                .filter(span -> address.mentions(span.counter()))
                .map(span -> innerOf(address, span, stride))
                .toList();
        if (stride.equals(Polynomial.ZERO)) {
            return new Shape.Whole();
        }
        if (Stream.concat(Stream.of(stride), inner.stream().map(Inner::stride)).anyMatch(each -> !each.isKnown())
                || Strides.varies(stride)) {
            return new Shape.Unknown(new Obstacle(Obstacle.Kind.IRREGULAR, pointer.user()));
        }
        double digits = Strides.digitsOf(stride, address);
        List<Inner> alike = inner.stream()
                .filter(each -> Math.abs(each.digits() - digits) < ALIKE_DIGITS)
                .toList();
        if (!alike.stream().allMatch(Inner::isShort)) {
            return new Shape.Sliding();
        }
        List<Inner> faster = inner.stream()
                .filter(each -> each.digits() < digits && !each.isShort())
                .toList();
        Unit unit = switch (faster.size()) {
            case 0 -> digits <= ELEMENT_DIGITS ? Unit.ELEMENT : Unit.SLICE;
            case 1 -> isRowOf(faster.getFirst(), stride, digits, direct) ? Unit.ROW : Unit.SLICE;
            default -> Unit.PLANE;
        };
        // A short loop with the same stride runs over neighbours, so its two ends give the reach.
        List<OptionalLong> offsets = Stream.of(0, 1)
                .limit(alike.isEmpty() ? 1 : 2)
                .map(end -> alike.stream()
                        .collect(toMap(
                                Inner::counter, each -> end * (each.count().orElseThrow() - 1))))
                .map(pinned -> offsetOf(pointer, address, stride, faster, pinned, direct && unit != Unit.ELEMENT))
                .toList();
        return new Shape.Follows(
                unit,
                offsets.stream().allMatch(OptionalLong::isPresent)
                        ? offsets.stream().map(OptionalLong::getAsLong).toList()
                        : List.of(),
                interior.symbols().stream().filter(Shapes::isRemainder).count()
                        < flat.symbols().stream().filter(Shapes::isRemainder).count(),
                direct ? stride.asNumber().stream().map(Math::abs).findFirst() : OptionalLong.empty(),
                inner.stream().anyMatch(each -> each.digits() > digits && !each.isShort()));
    }

    /** Strides that were loaded before the loop can be compared only once it shows where they came from. */
    private Polynomial withDescriptors(Polynomial address) {
        Polynomial result = address;
        for (Symbol symbol : address.symbols()) {
            if (symbol instanceof Symbol.Given(Value load) && load.opcode() == Opcode.LOAD) {
                Polynomial loaded = evolution.operand(load, 0).load(load.type());
                result = loaded.isKnown() ? result.substitute(symbol, loaded) : result;
            }
        }
        return result;
    }

    /** A loop over the face of a cube has one inner loop too, but steps by planes. */
    private static boolean isRowOf(Inner inner, Polynomial stride, double digits, boolean direct) {
        if (inner.digits() > ELEMENT_DIGITS) {
            return false;
        }
        if (direct && stride.asNumber().isPresent()) {
            return inner.count().isEmpty()
                    || digits - inner.digits()
                            < Math.log10((double) FEW * inner.count().getAsLong());
        }
        return digits - inner.digits() < (direct ? ROW_DIGITS : ROW_DIGITS + Strides.EXTENT_DIGITS);
    }

    private static boolean isRemainder(Symbol symbol) {
        return symbol instanceof Symbol.Operation operation && operation.operator() == Symbol.Operator.REMAINDER;
    }

    /** Within rows of a fixed length, an unknown factor is the inner loop's step, and says nothing of the order. */
    private static Inner innerOf(Polynomial address, Span span, Polynomial outer) {
        Polynomial stride = address.slopeIn(span.counter());
        long row = Math.abs(outer.asNumber().orElse(0));
        long factor = Strides.leadingTermOf(stride)
                .map(term -> Math.abs(term.getValue()))
                .orElse(0L);
        boolean withinRow = factor < row && Math.log10((double) row) > ELEMENT_DIGITS;
        return new Inner(
                span.counter(),
                stride,
                withinRow ? Math.log10((double) factor) : Strides.digitsOf(stride, address),
                span.count().asNumber());
    }

    private OptionalLong offsetOf(
            Operand pointer,
            Polynomial address,
            Polynomial stride,
            List<Inner> faster,
            Map<Counter, Long> pinned,
            boolean mayBeFlat) {
        if (variables.isEmpty()) {
            return OptionalLong.empty();
        }
        Polynomial variable = variables.getFirst();
        Subscript subscript =
                new Subscript(variable, variables.subList(1, variables.size()), pinned, names.isFortran());
        OptionalLong found = subscript.offsetIn(pointer);
        if (found.isEmpty()) {
            return found;
        }
        if (!mayBeFlat || names.isFortran() || !subscript.isShifted(pointer)) {
            return found;
        }
        Polynomial moving = variable.minus(variable.without(Counter.class::isInstance));
        long step =
                moving.terms().size() == 1 ? moving.terms().values().iterator().next() : 0;
        boolean ascends = faster.stream()
                .flatMap(each -> Strides.leadingTermOf(each.stride()).stream())
                .anyMatch(term -> term.getValue() > 0);
        OptionalLong rows = Math.abs(step) == 1 && pinned.isEmpty()
                ? subscript.rowsAdded(address, found.getAsLong(), stride.times(step), ascends)
                : OptionalLong.empty();
        return rows.isPresent() ? OptionalLong.of(found.getAsLong() + rows.getAsLong()) : rows;
    }

    private static boolean isElementOfFlatArray(Operand pointer, Operand thread) {
        return pointer.expression(each -> !each.equals(thread)).stream()
                        .noneMatch(each -> each.value().opcode() == Opcode.MULTIPLY
                                && !each.operand(1).polynomial().equals(Polynomial.ONE))
                && pointer.value().opcode() == Opcode.ELEMENT_POINTER
                && pointer.value().operandCount() <= 3
                && pointer.operand(pointer.value().operandCount() - 1)
                        .expression(_ -> true)
                        .contains(thread);
    }

    private static boolean isListed(Access access, Polynomial address, List<Loaded> lookups) {
        return lookups.size() == 1
                && access.spans().stream()
                        .anyMatch(span -> span.count().mentions(lookups.getFirst())
                                && address.slopeIn(span.counter()).isKnown()
                                && address.mentions(span.counter()));
    }

    private static boolean mayStep(Operand pointer) {
        return pointer.value().opcode() == Opcode.ELEMENT_POINTER
                && (pointer.value().operands().stream().skip(1).anyMatch(index -> !index.isConstant())
                        || (pointer.value().operandCount() == 2
                                && pointer.value().operand(0).opcode() == Opcode.PHI));
    }

    private static boolean loadsNumber(Operand operand) {
        return operand.value().opcode() == Opcode.LOAD && operand.value().type().isInteger();
    }

    private static Optional<Operand> lookupIn(Operand pointer) {
        return pointer.expression(each -> !loadsNumber(each)).stream()
                .filter(Shapes::loadsNumber)
                .map(load -> load.operand(0))
                .filter(address -> Strides.varies(address.polynomial()))
                .findFirst();
    }

    private static boolean isIndirect(Operand pointer) {
        return lookupIn(pointer).isPresent();
    }

    private Optional<String> tableOf(Operand pointer) {
        return lookupIn(pointer)
                .flatMap(address -> names.designatorOf(address, isInLoop))
                .map(Designator::arrayName);
    }

    /** The first value on the way to the address that cannot be followed. */
    private static Obstacle obstacleIn(Operand pointer) {
        Predicate<Operand> unknown = each -> !each.polynomial().isKnown();
        List<Operand> suspects =
                pointer.expression(unknown).stream().filter(unknown).toList();
        Value cause = suspects.stream()
                .filter(each -> each.sources().stream().noneMatch(unknown))
                .findFirst()
                .or(() -> suspects.stream()
                        .filter(each -> each.value().opcode() == Opcode.PHI)
                        .findFirst())
                .map(Operand::value)
                .filter(Value::isInstruction)
                .orElse(pointer.user());
        Obstacle.Kind kind = switch (cause.opcode()) {
            case CALL, INVOKE -> cause.equals(pointer.user()) ? Obstacle.Kind.TOO_COMPLEX : Obstacle.Kind.CALL;
            case PHI -> Obstacle.Kind.CARRIED;
            case ALLOCA -> Obstacle.Kind.LOCAL_STORAGE;
            case OTHER ->
                cause.operandCount() > 0 && cause.operand(0).type().isFloating()
                        ? Obstacle.Kind.FLOATING
                        : Obstacle.Kind.TOO_COMPLEX;
            default -> Obstacle.Kind.TOO_COMPLEX;
        };
        return new Obstacle(kind, cause);
    }
}
