package outgrow.explain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;
import outgrow.distribute.AutomaticArrays;
import outgrow.explain.Explanation.Allocation;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Finds the calls in the user's code that may allocate, and the variables that receive the memory. */
final class Allocations {
    private static final Pattern RETURNS_MEMORY = Pattern.compile(
            "(m|c|re|v|pv|aligned_|_mm_m)alloc|reallocarray|memalign|strn?dup|_Zn[wa]m.*|fftwf?_(malloc|alloc_\\w+)");

    /** Their first argument is the variable. */
    private static final Pattern FILLS_FIRST = Pattern.compile(
            "posix_memalign|_FortranA(Assign(Polymorphic|ExplicitLength.*)?"
                    + "|(Allocatable|Pointer)Allocate(Source)?)|_ZSt11make_(unique|shared).*|_ZNSt(6vector|8valarray|5deque).*");

    private static final Pattern GROWS = Pattern.compile(
            "(vector|valarray|deque|resize|reserve|assign|insert|(push|emplace)_back|operator=|make_\\w+)(<.*)?");

    /** Where the memory of one call goes. {@code filled} are the parameters through which it leaves. */
    private record Receiver(Optional<String> name, boolean isResult, Set<Integer> filled) {
        boolean leaves() {
            return isResult || !filled.isEmpty();
        }
    }

    private record Site(Value call, Receiver receiver) {}

    private final Unit unit;
    private final Map<Function, List<Site>> sites = new HashMap<>();

    private Allocations(Unit unit) {
        this.unit = unit;
    }

    /** {@code serial} are the functions whose large local arrays move to the heap. */
    static List<Allocation> in(Unit unit, List<Function> serial) {
        Allocations finder = new Allocations(unit);
        List<Allocation> all = new ArrayList<>();
        for (Function function : unit.module().functions()) {
            if (unit.isUsersCode(function)) {
                List<Site> found = new ArrayList<>(finder.sitesIn(function));
                if (serial.contains(function)) {
                    found.addAll(finder.automaticArraysOf(function));
                }
                all.addAll(finder.byPlace(found));
            }
        }
        return all;
    }

    private List<Allocation> byPlace(List<Site> found) {
        Map<Place, List<Receiver>> places = new LinkedHashMap<>();
        found.forEach(site -> unit.placeOf(site.call())
                .ifPresent(place ->
                        places.computeIfAbsent(place, _ -> new ArrayList<>()).add(site.receiver())));
        return places.entrySet().stream()
                .map(entry -> new Allocation(
                        entry.getKey().file(),
                        entry.getKey().line(),
                        entry.getKey().column(),
                        entry.getValue().stream()
                                .flatMap(receiver -> receiver.name().stream())
                                .distinct()
                                .toList(),
                        entry.getValue().stream().allMatch(Receiver::leaves)))
                .filter(allocation ->
                        allocation.returned() || !allocation.names().isEmpty())
                .toList();
    }

    private List<Site> automaticArraysOf(Function function) {
        return AutomaticArrays.among(unit.module(), function.instructions()).stream()
                .flatMap(array -> AutomaticArrays.declarationOf(array).stream()
                        .map(place -> new Site(place, new Receiver(unit.names().variableOf(array), false, Set.of()))))
                .toList();
    }

    private List<Site> sitesIn(Function function) {
        if (sites.putIfAbsent(function, List.of()) == null) { // which stands if it calls itself
            sites.put(
                    function,
                    unit.program().flowOf(function).blocks().stream()
                            .flatMap(block -> block.instructions().stream())
                            .filter(each -> each.opcode() == Opcode.CALL || each.opcode() == Opcode.INVOKE)
                            .flatMap(call -> receiversOf(call).map(receiver -> new Site(call, receiver)))
                            .toList());
        }
        return sites.getOrDefault(function, List.of());
    }

    private Stream<Receiver> receiversOf(Value call) {
        List<String> tabulated = tabulatedFor(call);
        return directReceiversOf(call)
                .flatMap(receiver -> tabulated.isEmpty()
                        ? Stream.of(receiver)
                        : tabulated.stream().map(name -> new Receiver(Optional.of(name), false, Set.of())));
    }

    private Stream<Receiver> directReceiversOf(Value call) {
        Optional<Function> found = call.callee();
        if (found.isEmpty()) {
            return call.type().isPointer() ? Stream.of(receiverOfResult(call)) : Stream.empty();
        }
        Function callee = found.get();
        if (RETURNS_MEMORY.matcher(callee.name()).matches()) {
            return Stream.of(receiverOfResult(call));
        }
        if (FILLS_FIRST.matcher(callee.name()).matches()) {
            boolean grows = callee.name().startsWith("_Z")
                    ? unit.debug()
                            .nameOf(callee)
                            .filter(GROWS.asMatchPredicate())
                            .isPresent()
                    : unit.names().leadsToPointer(call, 0);
            return grows ? Stream.of(receiverAt(call, 0)) : Stream.empty();
        }
        if (unit.isUsersCode(callee)) {
            List<Receiver> inside = sitesIn(callee).stream().map(Site::receiver).toList();
            return Stream.concat(
                    inside.stream().filter(Receiver::isResult).limit(1).map(_ -> receiverOfResult(call)),
                    inside.stream()
                            .flatMap(receiver -> receiver.filled().stream())
                            .distinct()
                            .filter(index -> index < call.arguments().size())
                            .map(index -> receiverAt(call, index)));
        }
        return isInAnotherFile(callee) ? mayReceive(call) : Stream.empty();
    }

    private boolean isInAnotherFile(Function callee) {
        return !callee.hasBody()
                && !unit.isFromSystemHeader(callee)
                && !callee.name().matches("(llvm\\.|__|_Fortran|_ZN?K?S[tasoi]|_QMnetcdf|omp_|nc_|MPI_|mpi_).*");
    }

    /** All that is known of such a function is what it could fill. */
    private Stream<Receiver> mayReceive(Value call) {
        return Stream.concat(
                Stream.of(call).filter(_ -> call.type().containsPointer()).map(this::receiverOfResult),
                IntStream.range(0, call.arguments().size())
                        .filter(index -> call.operand(index).type().isPointer()
                                && unit.names().leadsToPointer(call, index))
                        .mapToObj(index -> receiverAt(call, index)));
    }

    /** Memory that is stored in a field or an element is named well enough here, even if that is the caller's. */
    private Receiver receiverAt(Value user, int operand) {
        Optional<String> name = unit.names().holderOf(user, operand);
        Value place = user.operand(operand);
        Value base = unit.isFortran() ? place.withoutOffsets() : place;
        boolean whole = name.filter(text -> !text.matches("\\*?\\w+")).isEmpty();
        return new Receiver(name, false, base.isParameter() && whole ? Set.of(base.parameterIndex()) : Set.of());
    }

    /** The names behind {@code *fields[k] = malloc(n)}, where the table starts as {@code {&u, &v}}. */
    private List<String> tabulatedFor(Value call) {
        return call.users().stream()
                .filter(user -> user.opcode() == Opcode.STORE && user.operand(1).opcode() == Opcode.LOAD)
                .map(store -> store.operand(1).operand(0))
                .filter(entry -> entry.opcode() == Opcode.ELEMENT_POINTER
                        && !entry.operands().getLast().isConstant())
                .map(Value::withoutOffsets)
                .flatMap(table -> table.opcode() != Opcode.ALLOCA
                        ? Stream.of(table)
                        : table.users().stream()
                                .filter(user -> user.calls("llvm.memcpy"))
                                .map(copy -> copy.operand(1)))
                .flatMap(table -> table.asVariable().filter(Variable::isDefined).stream())
                .flatMap(table -> table.initialValue().operands().stream())
                .flatMap(entry -> unit.names().globalAt(entry).stream())
                .toList();
    }

    private Receiver receiverOfResult(Value call) {
        Set<Value> carriers = carriersOf(call);
        List<Receiver> stored = carriers.stream()
                .flatMap(carrier -> carrier.users().stream().flatMap(user -> storedBy(user, carrier).stream()))
                .filter(receiver -> receiver.name().isPresent() || receiver.leaves())
                .toList();
        Optional<String> variable = carriers.stream()
                .flatMap(carrier -> unit.names().variableOf(carrier).stream())
                .findFirst();
        boolean isResult = carriers.stream()
                .flatMap(carrier -> carrier.users().stream())
                .anyMatch(user -> user.opcode() == Opcode.RETURN);
        // A table of rows gets pointers into the memory, which has a name of its own.
        Optional<Receiver> best = stored.stream()
                .filter(receiver -> variable.isEmpty()
                        || receiver.name().filter(name -> name.endsWith("[]")).isEmpty())
                .findFirst();
        return best.map(receiver -> new Receiver(
                        receiver.name().or(() -> variable), isResult && receiver.leaves(), receiver.filled()))
                .orElseGet(() -> new Receiver(
                        variable.or(() ->
                                Optional.of("(temporary array)").filter(_ -> unit.isFortran() && call.calls("malloc"))),
                        isResult && call.block().function().signature().result().isPointer(),
                        Set.of()));
    }

    private Optional<Receiver> storedBy(Value user, Value carrier) {
        if (user.opcode() == Opcode.STORE && user.operand(0).equals(carrier)) {
            return Optional.of(receiverAt(user, 1));
        }
        boolean adopts = user.calls("_ZNSt10unique_ptr") || user.calls("_ZNSt10shared_ptr");
        return adopts && user.arguments().indexOf(carrier) > 0 ? Optional.of(receiverAt(user, 0)) : Optional.empty();
    }

    /** The values that hold the memory's address, the nearest first. */
    private static Set<Value> carriersOf(Value call) {
        Set<Value> carriers = new LinkedHashSet<>(List.of(call));
        for (Deque<Value> pending = new ArrayDeque<>(carriers); !pending.isEmpty(); ) {
            Value carrier = pending.pop();
            carrier.users().stream()
                    .filter(user -> user.type().containsPointer())
                    .filter(user -> user.isInsertion()
                            || Set.of(Opcode.PHI, Opcode.SELECT, Opcode.EXTRACT_VALUE)
                                    .contains(user.opcode())
                            || (user.opcode() == Opcode.ELEMENT_POINTER
                                    && user.operand(0).equals(carrier)))
                    .filter(carriers::add)
                    .forEach(pending::add);
        }
        return carriers;
    }
}
