package outgrow.distribute;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** The functions that no parallel region of this module calls. Another module's may, so it is only a guess. */
public final class SerialCode {
    private SerialCode() {}

    public static List<Function> of(IrModule module) {
        Set<Function> parallel = reachableFromRegions(module);
        return module.functions().stream()
                .filter(function -> !function.isImported() && !parallel.contains(function))
                .toList();
    }

    public static boolean isRegionBody(Function function) {
        return function.value().users().stream().anyMatch(user -> OpenMpCalls.forks(user, function));
    }

    private static Set<Function> reachableFromRegions(IrModule module) {
        Deque<Function> pending = new ArrayDeque<>(
                module.functions().stream().filter(SerialCode::isRegionBody).toList());
        Map<Function, List<Function>> callees = new HashMap<>();
        for (Function callee : module.functions()) {
            for (Value call : callee.hasBody() ? callee.calls() : List.<Value>of()) {
                callees.computeIfAbsent(call.block().function(), _ -> new ArrayList<>())
                        .add(callee);
            }
        }
        Set<Function> reached = new HashSet<>(pending);
        while (!pending.isEmpty()) {
            callees.getOrDefault(pending.pop(), List.of()).stream()
                    .filter(reached::add)
                    .forEach(pending::add);
        }
        return reached;
    }
}
