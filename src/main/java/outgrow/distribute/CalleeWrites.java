package outgrow.distribute;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import outgrow.analysis.Writes;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Tells whether an instruction may write outside the stack, in the functions that it calls too. */
final class CalleeWrites {
    /** They write nothing shared, or tell the runtime themselves. */
    private static final Set<String> HARMLESS = Set.of("""
            free malloc omp_get_max_threads omp_get_num_threads omp_get_thread_num omp_get_wtime outgrow.count_down
            outgrow_atomic_begin outgrow_atomic_end outgrow_atomic_end_reading outgrow_dispatch_begin outgrow_dispatch_next
            outgrow_enter_masked outgrow_enter_region_alone outgrow_enter_single outgrow_flush outgrow_fork_only_if
            outgrow_leave_region_alone outgrow_leave_single outgrow_lock outgrow_loop_begin outgrow_loop_end
            outgrow_loop_footprint outgrow_loop_may_set outgrow_loop_next_piece outgrow_loop_writes outgrow_request_threads
            outgrow_threadprivate outgrow_threadprivate_cached outgrow_unlock""".split("\\s+"));

    private final IrModule module;
    private final Set<Function> opaque;

    /** The parameters that a function writes through, or empty if it may write elsewhere. */
    private final Map<Function, Optional<Set<Integer>>> summaries = new HashMap<>();

    /** The {@code opaque} functions are taken to write anything. */
    CalleeWrites(IrModule module, Set<Function> opaque) {
        this.module = module;
        this.opaque = opaque;
    }

    boolean mayLeaveStack(Value instruction) {
        return basesWrittenBy(instruction).map(bases -> !bases.isEmpty()).orElse(true);
    }

    /** Local variables are left out. Empty if they are unknown. */
    private Optional<List<Value>> basesWrittenBy(Value instruction) {
        OptionalInt pointer = Writes.pointerOperandOf(instruction);
        Optional<Set<Integer>> operands = pointer.isPresent()
                ? Optional.of(Set.of(pointer.getAsInt()))
                : Writes.none(instruction)
                        ? Optional.of(Set.of())
                        : instruction
                                .callee()
                                .filter(callee -> callee.signature().equals(instruction.calledSignature()))
                                .flatMap(this::summaryOf);
        return operands.map(indices -> indices.stream()
                .map(index -> instruction.operand(index).withoutOffsets())
                .filter(base -> base.opcode() != Opcode.ALLOCA)
                .toList());
    }

    private Optional<Set<Integer>> summaryOf(Function callee) {
        if (HARMLESS.contains(callee.name())
                && (!callee.hasBody() || callee.name().startsWith("outgrow"))) {
            return Optional.of(Set.of());
        }
        if (!callee.hasBody() || callee.isReplaceable() || opaque.contains(callee)) {
            return Optional.empty();
        }
        if (summaries.putIfAbsent(callee, Optional.empty()) == null) { // which stands if it calls itself
            summaries.put(callee, summarise(callee));
        }
        return summaries.getOrDefault(callee, Optional.empty());
    }

    private Optional<Set<Integer>> summarise(Function function) {
        module.promoteLocals(function);
        Set<Integer> written = new HashSet<>();
        for (Value instruction : function.instructions()) {
            Optional<List<Value>> bases = basesWrittenBy(instruction);
            if (bases.isEmpty() || !bases.get().stream().allMatch(Value::isParameter)) {
                return Optional.empty();
            }
            bases.get().forEach(parameter -> written.add(parameter.parameterIndex()));
        }
        return Optional.of(written);
    }
}
