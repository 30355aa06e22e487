package outgrow.distribute;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/**
 * Replaces libomp's entry points with the runtime's. The runtime has none of libomp's names, so an object that another
 * OpenMP compiler built fails to link instead of running wrongly.
 */
final class OpenMpCalls {
    private static final String FORK = "__kmpc_fork_call";
    /** flang's, with a condition and then one pointer after the body. */
    private static final String FORK_IF = FORK + "_if";

    private static final int FORKED_BODY = 2;

    /** The runtime's function, and which of the arguments it takes. */
    private record Target(String name, List<Integer> arguments) {
        Target(String name, Integer... arguments) {
            this(name, List.of(arguments));
        }
    }

    private static final Map<String, Target> TARGETS = new TreeMap<>(Map.ofEntries(
            entry("__kmpc_barrier", new Target("outgrow_barrier")),
            entry("__kmpc_copyprivate", new Target("outgrow_copyprivate", 3, 4, 5)),
            entry("__kmpc_critical", new Target("outgrow_lock", 2)),
            entry("__kmpc_critical_with_hint", new Target("outgrow_lock", 2)),
            entry("__kmpc_dispatch_deinit", new Target("outgrow_loop_end")),
            entry("__kmpc_ordered", new Target("outgrow_await_turn")),
            entry("__kmpc_doacross_fini", new Target("outgrow_doacross_end")),
            entry("__kmpc_doacross_init", new Target("outgrow_doacross_begin", 2, 3)),
            entry("__kmpc_doacross_post", new Target("outgrow_doacross_post", 2)),
            entry("__kmpc_doacross_wait", new Target("outgrow_doacross_wait", 2)),
            entry("__kmpc_omp_task", new Target("outgrow_task_run", 2)),
            entry("__kmpc_omp_task_alloc", new Target("outgrow_task_new", 2, 3, 4, 5)),
            entry("__kmpc_omp_task_begin_if0", new Target("outgrow_task_begin", 2)),
            entry("__kmpc_omp_task_complete_if0", new Target("outgrow_task_end", 2)),
            entry("__kmpc_omp_task_with_deps", new Target("outgrow_task_run", 2)),
            entry("__kmpc_task_reduction_get_th_data", new Target("outgrow_task_reduction_item", 2)),
            entry("__kmpc_taskloop", new Target("outgrow_taskloop", 2, 4, 5, 6, 8, 9, 10)),
            entry("__kmpc_end_critical", new Target("outgrow_unlock", 2)),
            entry("__kmpc_end_masked", new Target("outgrow_leave_single")),
            entry("__kmpc_end_master", new Target("outgrow_leave_single")),
            entry("__kmpc_end_serialized_parallel", new Target("outgrow_leave_region_alone")),
            entry("__kmpc_end_single", new Target("outgrow_leave_single")),
            entry("__kmpc_flush", new Target("outgrow_flush")),
            entry("__kmpc_for_static_fini", new Target("outgrow_loop_end")),
            entry("__kmpc_masked", new Target("outgrow_enter_masked", 2)),
            entry("__kmpc_master", new Target("outgrow_enter_single")),
            entry("__kmpc_push_num_threads", new Target("outgrow_request_threads", 2)),
            entry("__kmpc_serialized_parallel", new Target("outgrow_enter_region_alone")),
            entry("__kmpc_single", new Target("outgrow_enter_single"))));

    /** The runtime knows its threads without an id, leaves binding to the launcher, and runs each task at once. */
    private static final Set<String> NEEDLESS = Set.of(
            "__kmpc_global_thread_num",
            "__kmpc_push_proc_bind",
            "__kmpc_omp_reg_task_with_affinity",
            "__kmpc_omp_taskwait",
            "__kmpc_omp_taskwait_deps_51",
            "__kmpc_omp_taskyield",
            "__kmpc_omp_wait_deps",
            "__kmpc_taskgroup",
            "__kmpc_end_taskgroup",
            "__kmpc_taskred_init",
            "__kmpc_end_ordered",
            "__kmpc_end_reduce",
            "__kmpc_end_reduce_nowait");

    private OpenMpCalls() {}

    static boolean handles(String name) {
        return name.equals(FORK) || name.equals(FORK_IF) || TARGETS.containsKey(name) || NEEDLESS.contains(name);
    }

    static boolean forks(Value instruction, Function body) {
        return instruction.calls(FORK) && instruction.operand(FORKED_BODY).equals(body.value());
    }

    static void rewrite(IrModule module) {
        module.callsOf(FORK).forEach(call -> replaceFork(module, call));
        module.callsOf(FORK_IF).forEach(call -> replaceFork(module, call));
        TARGETS.forEach((name, target) -> module.callsOf(name).forEach(call -> {
            Value[] arguments = target.arguments().stream().map(call::operand).toArray(Value[]::new);
            call.replaceWith(Builder.before(module, call).call(target.name(), call.type(), arguments));
        }));
        for (String name : NEEDLESS) {
            module.callsOf(name)
                    .forEach(call -> call.replaceWith((call.type().isVoid() ? module.word() : call.type()).zero()));
        }
    }

    /** libomp's call is variadic. Ours takes the captured values in one frame, which is copied to the other ranks. */
    private static void replaceFork(IrModule module, Value fork) {
        Function body = fork.operand(FORKED_BODY).asFunction().orElseThrow();
        int firstCaptured = FORKED_BODY + (fork.calls(FORK_IF) ? 2 : 1);
        List<Value> captured = fork.arguments()
                .subList(firstCaptured, firstCaptured + body.parameters().size() - 2);
        Builder outside = Builder.before(module, fork);
        if (fork.calls(FORK_IF)) {
            outside.call("outgrow_fork_only_if", module.nothing(), fork.operand(FORKED_BODY + 1));
        }
        Frame frame = Frame.pack(module, outside, captured, List.of());

        Function entry = module.define("outgrow.region", module.nothing().functionOf(List.of(module.pointer())));
        Builder inside = Builder.atEnd(module, entry.entry());
        Value threadId = inside.words(List.of(inside.word(0)));
        List<Value> arguments = new ArrayList<>(List.of(threadId, inside.words(List.of(inside.word(0)))));
        for (int i = 0; i < captured.size(); i++) {
            arguments.add(frame.at(entry.parameters().getFirst()).load(inside, i));
        }
        // Inlined here, the body would lose its source lines.
        inside.call(body, arguments).forbidInlining();
        inside.returnNothing();

        outside.call("outgrow_fork", module.nothing(), entry.value(), frame.address(), frame.size());
        fork.erase();
    }
}
