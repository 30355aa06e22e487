package outgrow.typecheck;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.SourceType;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * What the source declares at an address. Locals are still in memory, so an address leads back to a variable through
 * loads and offsets. A cast leaves no trace in the IR, so whatever does not fit the declared type is unknown.
 */
final class Declarations {
    /** {@code name} is an expression for the object, or empty. */
    record Declared(SourceType type, String name) {
        Declared member(SourceType.Member member) {
            boolean hidden = name.isEmpty() || name.equals("this[]");
            String prefix =
                    hidden ? "" : name.endsWith("[]") ? name.substring(0, name.length() - 2) + "->" : name + ".";
            return new Declared(member.type().element(), member.name().isEmpty() ? name : prefix + member.name());
        }

        /** What a pointer or reference leads to. */
        Optional<Declared> target() {
            return type.target()
                    .map(target ->
                            new Declared(target.element(), type.isReference() || name.isEmpty() ? name : name + "[]"));
        }
    }

    private final IrModule module;
    private final DebugInfo debug;
    private final Map<Function, Map<Value, List<Binding>>> locals = new HashMap<>();

    Declarations(IrModule module, DebugInfo debug) {
        this.module = module;
        this.debug = debug;
    }

    /** The variables that lie at this address, as seen from a function. */
    List<Binding> variablesAt(Function function, Value address) {
        return address.asVariable()
                .map(debug::bindingsOf)
                .orElseGet(() -> locals.computeIfAbsent(
                                function,
                                _ -> debug.bindingsIn(function).stream()
                                        .filter(Binding::isAddress)
                                        .collect(Collectors.groupingBy(Binding::value)))
                        .getOrDefault(address, List.of()));
    }

    /** The outermost object that starts at an address. An array stands for its elements. */
    Optional<Declared> at(Function function, Value address) {
        List<Binding> variables = variablesAt(function, address);
        if (variables.size() == 1) {
            return variables
                    .getFirst()
                    .type()
                    .map(type ->
                            new Declared(type.element(), variables.getFirst().name()));
        }
        return switch (address.opcode()) {
            case ELEMENT_POINTER -> at(function, address.operand(0)).flatMap(base -> afterOffsets(base, address));
            case LOAD -> pointerAt(function, address.operand(0)).flatMap(Declared::target);
            case CALL, INVOKE ->
                address.calls("llvm.threadlocal.address")
                        ? at(function, address.operand(0))
                        : address.callee()
                                .flatMap(debug::resultOf)
                                .filter(type -> type.kind() == SourceType.Kind.POINTER)
                                .flatMap(type -> new Declared(type, "").target());
            default -> Optional.empty();
        };
    }

    /** The pointer that a load or store at this address uses. */
    Optional<Declared> pointerAt(Function function, Value address) {
        return at(function, address)
                .flatMap(object -> firstPart(object, type -> type.kind() == SourceType.Kind.POINTER));
    }

    /** The descriptor of a Fortran array at this address. */
    Optional<Declared> descriptorAt(Function function, Value address) {
        return at(function, address).flatMap(object -> firstPart(object, SourceType::isDescriptor));
    }

    private Optional<Declared> afterOffsets(Declared base, Value pointer) {
        Type indexed = pointer.indexedType();
        if (indexed.equals(module.integer(Byte.SIZE))) {
            return pointer.operand(1).asNumber().stream()
                    .boxed()
                    .findFirst()
                    .filter(offset -> offset >= 0 && (offset < base.type().bytes() || pointer.isConstant()))
                    .flatMap(offset -> within(
                            base,
                            base.type().bytes() == 0
                                    ? offset
                                    : offset % base.type().bytes()));
        }
        long offset = 0;
        Type reached = indexed;
        for (Value index : pointer.operands().subList(2, pointer.operandCount())) {
            int field = (int) index.asNumber().orElse(0);
            offset += reached.isStruct() ? module.offsetOf(reached, field) : 0;
            reached = reached.isStruct() ? reached.fields().get(field) : reached.element();
        }
        long inner = offset;
        return sized(base, indexed)
                .flatMap(object -> inner == 0 && pointer.operandCount() > 2 && indexed.isStruct()
                        ? memberAt(object.type(), 0).map(object::member)
                        : within(object, inner));
    }

    private Optional<Declared> sized(Declared base, Type indexed) {
        return indexed.isArray()
                ? sized(base, indexed.element())
                : firstPart(base, type -> type.bytes() == module.sizeOf(indexed));
    }

    private static Optional<Declared> within(Declared object, long offset) {
        return offset == 0
                ? Optional.of(object)
                : memberAt(object.type(), offset)
                        .flatMap(member -> within(
                                object.member(member),
                                (offset - member.offset())
                                        % Math.max(1, member.type().element().bytes())));
    }

    /** The object, or its first member, or that one's first, and so on. */
    private static Optional<Declared> firstPart(Declared object, Predicate<SourceType> wanted) {
        return wanted.test(object.type())
                ? Optional.of(object)
                : memberAt(object.type(), 0).flatMap(member -> firstPart(object.member(member), wanted));
    }

    /** Empty in a union. */
    private static Optional<SourceType.Member> memberAt(SourceType type, long offset) {
        List<SourceType.Member> covering = type.members().stream()
                .filter(member -> !member.isVirtual()
                        && offset >= member.offset()
                        && offset < member.offset() + member.type().bytes())
                .filter(member -> !isEmpty(member.type()))
                .toList();
        return covering.size() == 1 ? Optional.of(covering.getFirst()) : Optional.empty();
    }

    private static boolean isEmpty(SourceType type) {
        return type.bytes() == 1
                && type.kind() == SourceType.Kind.RECORD
                && type.members().stream().allMatch(member -> isEmpty(member.type()));
    }
}
