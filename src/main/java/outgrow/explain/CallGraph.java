package outgrow.explain;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.distribute.SerialCode;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Which functions run in parallel regions, and which start them. One file alone cannot tell. */
final class CallGraph {
    private final Map<String, Set<String>> callees = new HashMap<>();
    private final Map<String, Set<String>> callers = new HashMap<>();
    private final Set<String> regions = new HashSet<>();

    /** The regions themselves, without the functions that only have a worksharing loop. */
    private final Set<String> bodies = new HashSet<>();

    private final Set<String> calledInLoops = new HashSet<>();

    /** The same for a function in all files of a program. */
    static String keyOf(Function function, String unit) {
        return function.isLocal() ? unit + ":" + function.name() : function.name();
    }

    static CallGraph of(IrModule module, String unit) {
        CallGraph graph = new CallGraph();
        for (Function function : module.functions()) {
            String key = keyOf(function, unit);
            boolean sharesWork = function.name().matches("__kmpc_(for_static|dispatch)_init.*");
            // Another name for a function, as C++ has for constructors.
            function.value().users().stream()
                    .filter(user -> user.isConstant() && !user.name().isEmpty())
                    .forEach(alias -> {
                        graph.link(alias.name(), key);
                        alias.users().stream()
                                .filter(Value::isInstruction)
                                .forEach(call -> graph.link(keyOf(call.block().function(), unit), key));
                    });
            if (SerialCode.isRegionBody(function)) {
                graph.regions.add(key);
                graph.bodies.add(key);
            }
            // A function whose address is passed on, as a task's or a region's is, counts as called.
            for (Value user : function.value().users()) {
                if (user.isInstruction()) {
                    String caller = keyOf(user.block().function(), unit);
                    graph.link(caller, key);
                    if (sharesWork) {
                        graph.regions.add(caller);
                    }
                }
            }
        }
        module.functions().stream()
                .filter(Function::hasBody)
                .flatMap(function -> new ControlFlow(function).loops().stream())
                .forEach(loop -> graph.calledInLoops.addAll(calleesOf(loop, unit)));
        return graph;
    }

    static Set<String> calleesOf(Loop loop, String unit) {
        return loop.instructions().stream()
                .filter(each -> each.opcode() == Opcode.CALL || each.opcode() == Opcode.INVOKE)
                .flatMap(call -> call.operands().stream())
                .flatMap(operand -> operand.asFunction().stream())
                .map(callee -> keyOf(callee, unit))
                .collect(toSet());
    }

    /** Those that the main program reaches, but not from inside a loop. */
    Set<String> outsideLoops() {
        Set<String> reached = reachable(List.of("main"), callees);
        reached.removeAll(reachable(calledInLoops, callees));
        return reached;
    }

    void add(CallGraph other) {
        other.callees.forEach((caller, all) -> all.forEach(callee -> link(caller, callee)));
        regions.addAll(other.regions);
        bodies.addAll(other.bodies);
        calledInLoops.addAll(other.calledInLoops);
    }

    Set<String> inRegions() {
        return reachable(regions, callees);
    }

    /** Those that run only in regions within regions. */
    Set<String> inNestedRegions() {
        Set<String> serial = new HashSet<>(callees.keySet());
        serial.removeAll(reachable(bodies, callees));
        Set<String> forked = reachable(serial, callees, callee -> !bodies.contains(callee)).stream()
                .flatMap(caller -> callees.getOrDefault(caller, Set.of()).stream())
                .collect(toSet());
        Set<String> nested = reachable(forked, callees);
        nested.removeAll(reachable(forked, callees, callee -> !bodies.contains(callee)));
        return nested;
    }

    /** In a program that calls MPI itself, those calls take the place of regions. */
    Set<String> leadingToRegions() {
        Set<String> ends = new HashSet<>(regions);
        callers.keySet().stream().filter(name -> name.matches("MPI_.*|mpi_.*_")).forEach(ends::add);
        return reachable(ends, callers);
    }

    private void link(String caller, String callee) {
        callees.computeIfAbsent(caller, _ -> new HashSet<>()).add(callee);
        callers.computeIfAbsent(callee, _ -> new HashSet<>()).add(caller);
    }

    private static Set<String> reachable(Collection<String> from, Map<String, Set<String>> edges) {
        return reachable(from, edges, _ -> true);
    }

    private static Set<String> reachable(
            Collection<String> from, Map<String, Set<String>> edges, Predicate<String> enters) {
        Set<String> reached = new HashSet<>(from);
        for (Deque<String> pending = new ArrayDeque<>(from); !pending.isEmpty(); ) {
            edges.getOrDefault(pending.pop(), Set.of()).stream()
                    .filter(enters.and(reached::add))
                    .forEach(pending::add);
        }
        return reached;
    }
}
