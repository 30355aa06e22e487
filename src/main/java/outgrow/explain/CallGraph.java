package outgrow.explain;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import outgrow.distribute.SerialCode;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Which functions run in parallel regions, and which start them. One file alone cannot tell. */
final class CallGraph {
    private final Map<String, Set<String>> callees = new HashMap<>();
    private final Map<String, Set<String>> callers = new HashMap<>();
    private final Set<String> regions = new HashSet<>();

    /** The same for a function in all files of a program. */
    static String keyOf(Function function, String unit) {
        return function.isLocal() ? unit + ":" + function.name() : function.name();
    }

    static CallGraph of(IrModule module, String unit) {
        CallGraph graph = new CallGraph();
        for (Function function : module.functions()) {
            String key = keyOf(function, unit);
            boolean sharesWork = function.name().matches("__kmpc_(for_static|dispatch)_init.*");
            if (SerialCode.isRegionBody(function)) {
                graph.regions.add(key);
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
        return graph;
    }

    void add(CallGraph other) {
        other.callees.forEach((caller, all) -> all.forEach(callee -> link(caller, callee)));
        regions.addAll(other.regions);
    }

    Set<String> inRegions() {
        return reachable(regions, callees);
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
        Set<String> reached = new HashSet<>(from);
        for (Deque<String> pending = new ArrayDeque<>(from); !pending.isEmpty(); ) {
            edges.getOrDefault(pending.pop(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(pending::add);
        }
        return reached;
    }
}
