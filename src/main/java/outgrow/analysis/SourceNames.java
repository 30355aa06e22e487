package outgrow.analysis;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Designator.Relation;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** What the source calls a value, or the memory that a pointer leads to. It needs full debug information. */
public final class SourceNames {
    private static final int MAX_DEPTH = 24;

    private final Program program;
    private final DebugInfo debug;
    private final boolean fortran;
    private final List<Binding> allocatables;
    private final Map<Function, List<Binding>> inOrder = new HashMap<>();
    private final Map<Function, Map<Value, List<Binding>>> byValue = new HashMap<>();
    private final Map<Value, List<Binding>> globals = new HashMap<>();

    /** {@code allocatables} come from {@link #allocatablesIn}. */
    public SourceNames(Program program, boolean fortran, List<Binding> allocatables) {
        this.allocatables = allocatables;
        this.program = program;
        this.debug = new DebugInfo(program.module());
        this.fortran = fortran;
    }

    /**
     * Ties flang's calls of malloc to the local variables whose descriptors get the result. It must come before those are
     * promoted, which loses their names.
     */
    public static List<Binding> allocatablesIn(IrModule module) {
        DebugInfo debug = new DebugInfo(module);
        Map<Function, List<Binding>> declared = new HashMap<>();
        List<Binding> found = new ArrayList<>();
        for (Value call : module.callsOf("malloc")) {
            copiesOfDescriptor(call)
                    .forEach(place -> declared.computeIfAbsent(call.block().function(), debug::bindingsIn).stream()
                            .filter(variable -> variable.value().equals(place.withoutOffsets())
                                    && variable.value().opcode() == Opcode.ALLOCA)
                            .map(variable -> new Binding(
                                    call,
                                    variable.name(),
                                    variable.type(),
                                    false,
                                    totalOffsetOf(module, place),
                                    Optional.empty(),
                                    variable.place()))
                            .forEach(found::add));
        }
        return found;
    }

    private static Stream<Value> copiesOfDescriptor(Value part) {
        return part.users().stream().flatMap(user -> {
            if (user.opcode() != Opcode.STORE) {
                return user.isInsertion() ? copiesOfDescriptor(user) : Stream.empty();
            }
            return user.operand(1).users().stream()
                    .filter(copy -> copy.calls("llvm.memcpy") && copy.operand(1).equals(user.operand(1)))
                    .map(copy -> copy.operand(0));
        });
    }

    private static long totalOffsetOf(IrModule module, Value pointer) {
        return pointer.opcode() == Opcode.ELEMENT_POINTER
                ? fixedOffsetOf(module, pointer) + totalOffsetOf(module, pointer.operand(0))
                : 0;
    }

    public boolean isFortran() {
        return fortran;
    }

    /** The variable that holds an instruction's value, or whose address it is. */
    public Optional<String> variableOf(Value instruction) {
        return bindingsOf(instruction.block().function(), instruction).stream()
                .findFirst()
                .map(binding ->
                        new Designator(binding.name(), Relation.OBJECT, binding.type(), binding.offset(), fortran))
                .map(variable -> instruction.opcode() == Opcode.ALLOCA ? variable.text() : variable.holderName());
    }

    /** The array that an operand points into. */
    public Optional<String> arrayOf(Value user, int operand) {
        return designatorOf(user, operand).map(Designator::arrayName);
    }

    /** The variable, field or element that an operand points to. */
    public Optional<String> holderOf(Value user, int operand) {
        return designatorOf(user, operand).map(Designator::holderName);
    }

    /** The global variable, or the field of one, that a constant points to. */
    public Optional<String> globalAt(Value constant) {
        return ofConstant(constant, 0).map(Designator::holderName);
    }

    /** Whether an operand is the address of a pointer, or of a Fortran array's descriptor. */
    public boolean leadsToPointer(Value user, int operand) {
        return designatorOf(user, operand).filter(Designator::holdsPointer).isPresent();
    }

    Program program() {
        return program;
    }

    List<Binding> bindingsIn(Function function) {
        program.module().promoteLocals(function);
        return inOrder.computeIfAbsent(
                function,
                _ -> Stream.concat(
                                debug.bindingsIn(function).stream(),
                                allocatables.stream()
                                        .filter(each ->
                                                each.value().block().function().equals(function)))
                        .toList());
    }

    /** A variable that is only an {@code alias} gives its name if nothing else does. So do those of called functions. */
    Optional<Designator> designatorOf(Operand pointer, Predicate<Value> alias) {
        return follow(pointer, alias, MAX_DEPTH);
    }

    private Optional<Designator> designatorOf(Value user, int operand) {
        return designatorOf(operandOf(user, operand), _ -> false);
    }

    private Operand operandOf(Value user, int operand) {
        return new Operand(
                new Evolution(program, new Rigour.Hint(), user.block().function(), _ -> true), user, operand);
    }

    private List<Binding> bindingsOf(Function function, Value value) {
        return byValue.computeIfAbsent(
                        function, _ -> bindingsIn(function).stream().collect(groupingBy(Binding::value)))
                .getOrDefault(value, List.of());
    }

    private Optional<Designator> follow(Operand pointer, Predicate<Value> alias, int depth) {
        Value value = pointer.value();
        if (value.isConstant()) {
            return ofConstant(value, 0);
        }
        Optional<Designator> own = bindingsOf(
                        pointer.evolution().flow().blocks().getFirst().function(), value)
                .stream()
                .findFirst()
                .map(this::designatorOf);
        if (depth == 0 || (own.isPresent() && pointer.evolution().isOutermost() && !alias.test(value))) {
            return own;
        }
        // A callee's own object is one of its caller's temporaries.
        return derived(pointer, alias, depth - 1)
                .or(() -> own.filter(named -> !named.text().equals(Designator.THIS)));
    }

    private Optional<Designator> derived(Operand pointer, Predicate<Value> alias, int depth) {
        Value value = pointer.value();
        Optional<Operand> across = pointer.acrossCall();
        if (across.isPresent()) {
            // The standard library's accessors may nest too deeply to follow.
            return follow(across.get(), alias, depth)
                    .or(() -> Optional.of(value)
                            .filter(call -> (call.calls("_ZNSt") || call.calls("_ZNKSt"))
                                    && !call.arguments().isEmpty())
                            .flatMap(_ -> follow(pointer.operand(0), alias, depth))
                            .map(Designator::dereferenced));
        }
        return switch (value.opcode()) {
            case ELEMENT_POINTER ->
                value.operand(0).isConstant()
                        ? ofConstant(value.operand(0), fixedOffsetOf(program.module(), value))
                        : follow(pointer.operand(0), alias, depth)
                                .map(base -> (isArithmetic(value) ? base.indexed() : base)
                                        .moved(fixedOffsetOf(program.module(), value)));
            case LOAD ->
                storedAt(pointer.operand(0), alias, depth)
                        .or(() -> captured(value.operand(0), depth))
                        .or(() -> follow(pointer.operand(0), alias, depth).map(Designator::dereferenced));
            case ALLOCA ->
                // A temporary, such as the descriptor of an array section, stands for what was put in it.
                firstWriteTo(value)
                        .flatMap(write -> write.opcode() == Opcode.STORE
                                ? follow(new Operand(pointer.evolution(), write, 0), alias, depth / 2)
                                        .map(data -> new Designator(
                                                data.arrayName(), Relation.OBJECT, Optional.empty(), 0, fortran))
                                : follow(new Operand(pointer.evolution(), write, 1), alias, depth / 2));
            case PHI, SELECT ->
                pointer.sources().stream()
                        .filter(source -> source.value().type().isPointer())
                        .limit(2)
                        .flatMap(source -> follow(source, alias, depth / 2).stream())
                        .findFirst();
            case EXTRACT_VALUE ->
                insertedFor(value)
                        .flatMap(insertion -> follow(new Operand(pointer.evolution(), insertion, 1), alias, depth));
            case CALL ->
                value.calls("llvm.threadlocal.address") ? follow(pointer.operand(0), alias, depth) : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** What a load gets from a temporary of the front end's. */
    private Optional<Designator> storedAt(Operand address, Predicate<Value> alias, int depth) {
        Value temporary = address.value().withoutOffsets();
        if (temporary.opcode() != Opcode.ALLOCA || variableOf(temporary).isPresent()) {
            return Optional.empty();
        }
        return firstWriteTo(address.value())
                .filter(write -> write.opcode() == Opcode.STORE)
                .flatMap(store -> follow(new Operand(address.evolution(), store, 0), alias, depth / 2));
    }

    /** What a region gets from a field of the struct in which flang passes it the shared variables. */
    private Optional<Designator> captured(Value field, int depth) {
        if (!fortran
                || !field.isInstruction()
                || field.opcode() != Opcode.ELEMENT_POINTER
                || !field.operand(0).isParameter()) {
            return Optional.empty();
        }
        return field.block().function().value().users().stream()
                .filter(fork -> fork.calls("__kmpc_fork_call"))
                .flatMap(fork -> fork.arguments().getLast().users().stream())
                .filter(slot -> slot.opcode() == Opcode.ELEMENT_POINTER
                        && slot.operands().getLast().equals(field.operands().getLast()))
                .flatMap(slot -> slot.users().stream())
                .filter(user -> user.opcode() == Opcode.STORE)
                .findFirst()
                .flatMap(store -> follow(operandOf(store, 0), _ -> false, depth));
    }

    /** The store of a pointer, or the copy, that fills the first word at an address. */
    private Optional<Value> firstWriteTo(Value address) {
        Stream<Value> firstFields = address.users().stream()
                .filter(user -> user.opcode() == Opcode.ELEMENT_POINTER
                        && user.operands().stream()
                                .skip(1)
                                .allMatch(index -> index.asNumber().orElse(1) == 0));
        return Stream.concat(Stream.of(address), firstFields)
                .flatMap(place -> place.users().stream()
                        .filter(user -> user.opcode() == Opcode.STORE
                                ? user.operand(1).equals(place)
                                        && user.operand(0).type().isPointer()
                                : user.calls("llvm.memcpy") && user.operand(0).equals(place)))
                .findFirst();
    }

    private static Optional<Value> insertedFor(Value extraction) {
        for (Value struct = extraction.operand(0); struct.isInsertion(); struct = struct.operand(0)) {
            if (struct.fieldIndex() == extraction.fieldIndex()) {
                return Optional.of(struct);
            }
        }
        return Optional.empty();
    }

    private Designator designatorOf(Binding binding) {
        Designator variable =
                new Designator(binding.name(), Relation.OBJECT, binding.type(), binding.offset(), fortran);
        return binding.isAddress() ? variable : variable.dereferenced();
    }

    private Optional<Designator> ofConstant(Value pointer, long offset) {
        if (pointer.opcode() == Opcode.ELEMENT_POINTER) {
            return ofConstant(pointer.operand(0), offset + fixedOffsetOf(program.module(), pointer));
        }
        return pointer.asVariable()
                .map(global -> globals.computeIfAbsent(pointer, _ -> debug.bindingsOf(global)).stream()
                        .filter(member -> member.offset() <= Math.max(offset, 0))
                        .max(Comparator.comparingLong(Binding::offset))
                        .map(member -> new Designator(
                                member.name(), Relation.OBJECT, member.type(), offset - member.offset(), fortran))
                        .orElseGet(() -> new Designator(
                                nameInSymbol(pointer.name()), Relation.OBJECT, Optional.empty(), 0, fortran)))
                .filter(global -> global.text().matches("[A-Za-z_][\\w$]*"));
    }

    /** For a variable that another file defines. flang writes its scopes, then E and its name. */
    private String nameInSymbol(String symbol) {
        return fortran ? symbol.replaceFirst("^_Q.*[A-Z]", "") : symbol;
    }

    /** Whether it steps from one object to another, rather than into one. */
    private static boolean isArithmetic(Value pointer) {
        return (pointer.operandCount() > 1
                        && pointer.operand(1).asNumber().isEmpty()
                        && !entersObject(pointer.operand(0)))
                || (pointer.operandCount() == 2 && pointer.indexedType().isPointer());
    }

    private static boolean entersObject(Value pointer) {
        return pointer.opcode() == Opcode.ELEMENT_POINTER && pointer.operandCount() > 2;
    }

    /** Takes each variable index as zero, which keeps the offset within an element. */
    private static long fixedOffsetOf(IrModule module, Value pointer) {
        long offset = 0;
        Type type = pointer.indexedType();
        for (int i = 1; i < pointer.operandCount(); i++) {
            long index = pointer.operand(i).asNumber().orElse(0);
            if (i > 1 && type.isStruct()) {
                offset += module.offsetOf(type, (int) index);
                type = type.fields().get((int) index);
            } else {
                type = i > 1 ? type.element() : type;
                offset += index * module.sizeOf(type);
            }
        }
        return offset;
    }
}
