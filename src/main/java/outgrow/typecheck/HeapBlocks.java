package outgrow.typecheck;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.SourceType;
import outgrow.llvm.Type;
import outgrow.llvm.Value;
import outgrow.typecheck.Destinations.Destination;

/** Records what a call allocates. The runtime hears of frees by itself. See runtime/typecheck/allocations.c. */
final class HeapBlocks {
    /** The arguments whose product is the size. */
    private static final Map<String, List<Integer>> SIZES = Map.of(
            "malloc",
            List.of(0),
            "valloc",
            List.of(0),
            "calloc",
            List.of(0, 1),
            "realloc",
            List.of(1),
            "reallocarray",
            List.of(1, 2),
            "aligned_alloc",
            List.of(1),
            "memalign",
            List.of(1));

    private static final Pattern NEW = Pattern.compile("_Zn[wa]m(St11align_val_t)?(RKSt9nothrow_t)?");
    private static final Pattern FORTRAN =
            Pattern.compile("_FortranA((Allocatable|Pointer)Allocate(Source)?|Assign|CopyInAssign)");
    private static final Pattern NO_WRAPPER =
            Pattern.compile("(llvm\\.|_FortranA|__kmpc_|__cxa_|P?MPI_|nc_|outgrow_|mem|str).*|.*naEm");

    private static final int MOST_FACTORS = 5;

    private final Subject subject;
    private final IrModule module;
    private final Value call;

    private HeapBlocks(Subject subject, Value call) {
        this.subject = subject;
        this.module = subject.module();
        this.call = call;
    }

    static List<Runnable> plan(Subject subject, Value call) {
        HeapBlocks blocks = new HeapBlocks(subject, call);
        String name = Subject.calleeOf(call);
        List<Integer> sizes = NEW.matcher(name).matches() ? List.of(0) : SIZES.get(name);
        if (sizes != null
                && call.type().isPointer()
                && sizes.getLast() < call.arguments().size()) {
            return blocks.descriptorStore().map(blocks::inlineFortranArray).or(() -> blocks.direct(sizes)).stream()
                    .toList();
        }
        if (name.equals("posix_memalign")) {
            return List.of(blocks.aligned());
        }
        if (FORTRAN.matcher(name).matches()) {
            return List.of(blocks.fortranArray(call, call.operand(0), call.operand(0), name.equals("_FortranAAssign")));
        }
        return NO_WRAPPER.matcher(name).matches()
                        && call.callee().filter(Function::hasBody).isEmpty()
                ? List.of()
                : blocks.throughWrapper();
    }

    private Optional<Runnable> direct(List<Integer> sizes) {
        if (!subject.matters().test(call)) {
            return Optional.empty();
        }
        Map.Entry<Long, Value> elements = afterCookie();
        Optional<SourceType> created = subject.debug().createdBy(call);
        Destination named = Destinations.of(subject, elements.getValue());
        Value site = created.map(type -> site(new Destination(Destinations.onHeap(subject, type), named.name()), 0))
                .orElseGet(() -> site(named, sizes.stream().map(call::operand).toList()));
        String hook = subject.isInStandardLibrary(call) ? "allocated_for_caller" : "allocated";
        return Optional.of(() -> subject.after(
                call,
                builder -> subject.hook(
                        builder,
                        hook,
                        call,
                        sizes.stream()
                                .map(i -> size(builder, call.operand(i)))
                                .reduce((a, b) -> builder.binary(Opcode.MULTIPLY, a, b))
                                .orElseThrow(),
                        builder.word(elements.getKey()),
                        site)));
    }

    /** The offset and address of the elements. {@code new[]} stores their number just before them, if they have a destructor. */
    private Map.Entry<Long, Value> afterCookie() {
        Map<Long, Value> offsets = new HashMap<>(Map.of(0L, call));
        call.users().stream()
                .filter(user -> user.opcode() == Opcode.ELEMENT_POINTER
                        && user.indexedType().equals(module.integer(Byte.SIZE)))
                .forEach(user -> user.operand(1).asNumber().ifPresent(offset -> offsets.put(offset, user)));
        boolean ofRecords = call.calls("_Zna")
                && subject.debug()
                        .createdBy(call)
                        .filter(type -> type.element().kind() == SourceType.Kind.RECORD)
                        .isPresent();
        return offsets.entrySet().stream()
                .filter(offset -> ofRecords
                        && Optional.ofNullable(offsets.get(offset.getKey() - Long.BYTES)).stream()
                                .flatMap(count -> count.users().stream())
                                .anyMatch(user -> user.opcode() == Opcode.STORE
                                        && user.operand(0).type().equals(module.word())))
                .min(Map.Entry.comparingByKey())
                .orElse(Map.entry(0L, call));
    }

    private Runnable aligned() {
        Destination declared = Destinations.behind(subject, call, 0);
        Value slot = call.operand(0);
        Destination destination = slot.users().stream()
                .filter(load ->
                        declared.layout().isEmpty() && slot.opcode() == Opcode.ALLOCA && load.opcode() == Opcode.LOAD)
                .map(load -> Destinations.of(subject, load))
                .filter(found -> found.layout().isPresent())
                .findFirst()
                .orElse(declared);
        Value site = site(destination, List.of(call.operand(2)));
        return () -> subject.after(
                call,
                builder -> subject.hook(
                        builder, "allocated_at", call, call.operand(0), size(builder, call.operand(2)), site));
    }

    /** Any call that takes a number and gives an untyped pointer may allocate. The runtime finds out. */
    private List<Runnable> throughWrapper() {
        List<Value> numbers = call.arguments().stream()
                .filter(argument -> argument.type().isInteger()
                        && argument.type().isWord()
                        && argument.type().bits() >= Integer.SIZE)
                .sorted(Comparator.comparingInt(argument -> -argument.type().bits()))
                .limit(MOST_FACTORS)
                .toList();
        if (numbers.isEmpty()) {
            return List.of();
        }
        List<Runnable> edits = new ArrayList<>();
        if (call.type().isPointer()
                && call.callee()
                        .flatMap(subject.debug()::resultOf)
                        .flatMap(type -> Destinations.elementOf(subject, type))
                        .isEmpty()) {
            Destination named = Destinations.of(subject, call);
            Destination destination = subject.debug()
                    .createdBy(call)
                    .map(type -> new Destination(Destinations.onHeap(subject, type), named.name()))
                    .orElse(named);
            if ((destination.layout().isPresent() || !subject.isInStandardLibrary(call))
                    && subject.matters().test(call)) {
                edits.add(offer(destination, numbers, _ -> call));
            }
        }
        for (int i = 0; i < call.arguments().size(); i++) {
            Value slot = call.operand(i);
            if (slot.type().isPointer() && isAddressOfPointer(slot) && !subject.isInStandardLibrary(call)) {
                Optional.of(Destinations.behind(subject, call, i))
                        .filter(destination -> destination.layout().isPresent())
                        .ifPresent(destination -> edits.add(offer(
                                destination,
                                numbers,
                                builder -> builder.freeze(builder.load(module.pointer(), slot)))));
            }
        }
        return edits;
    }

    /** Only a variable's own address is certain to be readable after the call. */
    private boolean isAddressOfPointer(Value slot) {
        Value base = slot.withoutOffsets();
        boolean isField =
                slot.opcode() == Opcode.ELEMENT_POINTER && slot.indexedType().isStruct() && slot.operandCount() > 2;
        return (isField
                        || (base.equals(slot)
                                && (base.opcode() == Opcode.ALLOCA
                                        || base.asVariable().isPresent())))
                && subject.declarations()
                        .at(call.block().function(), slot)
                        .filter(object -> object.type().isPointer())
                        .isPresent();
    }

    private Runnable offer(
            Destination destination, List<Value> numbers, java.util.function.Function<Builder, Value> pointer) {
        Value site = site(destination, numbers);
        return () -> subject.after(
                call,
                builder -> subject.hook(
                        builder,
                        "returned",
                        pointer.apply(builder),
                        size(builder, numbers.getFirst()),
                        numbers.size() > 1 ? size(builder, numbers.get(1)) : builder.word(1),
                        numbers.stream()
                                .map(number -> size(builder, number))
                                .reduce((a, b) -> builder.binary(Opcode.MULTIPLY, a, b))
                                .orElseThrow(),
                        site));
    }

    /** flang allocates plain arrays in line, and then builds their descriptor. */
    private Optional<Value> descriptorStore() {
        Optional<Value> user = call.users().stream().filter(Value::isInsertion).findFirst();
        while (user.filter(Value::isInsertion).isPresent()) {
            user = user.orElseThrow().users().stream().findFirst();
        }
        return user.filter(store ->
                store.opcode() == Opcode.STORE && isDescriptor(store.operand(0).type()));
    }

    private boolean isDescriptor(Type type) {
        List<Type> head =
                List.of(module.pointer(), module.word(), module.integer(Integer.SIZE), module.integer(Byte.SIZE));
        return type.isStruct() && Collections.indexOfSubList(type.fields(), head) == 0;
    }

    private Runnable inlineFortranArray(Value store) {
        Value temporary = store.operand(1);
        boolean isCopied =
                store.next().calls("llvm.memcpy") && store.next().operand(1).equals(temporary);
        return fortranArray(store, temporary, isCopied ? store.next().operand(0) : temporary, false);
    }

    private Runnable fortranArray(Value when, Value descriptor, Value variable, boolean assigned) {
        Optional<Declarations.Declared> declared =
                subject.declarations().descriptorAt(call.block().function(), variable);
        Value site = site(
                new Destination(
                        declared.flatMap(array -> array.type().target())
                                .map(subject.descriptions()::layoutOf)
                                .filter(Layout::isRecord),
                        declared.map(array -> array.name().replace('.', '%')).orElse("")),
                0);
        return () -> subject.after(
                when,
                builder -> subject.hook(
                        builder, "array", descriptor, module.integer(32).constant(assigned ? 1 : 0), site));
    }

    private Value size(Builder builder, Value number) {
        return builder.resize(number, module.word(), false);
    }

    private Value site(Destination destination, List<Value> factors) {
        return site(
                destination,
                destination
                                .layout()
                                .filter(layout -> subject.sizes().mayBeMixed(factors, layout))
                                .isPresent()
                        ? 1
                        : 0);
    }

    private Value site(Destination destination, int count) {
        return subject.descriptions().site(module.placeOf(call), destination.name(), destination.layout(), count);
    }
}
