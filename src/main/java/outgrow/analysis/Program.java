package outgrow.analysis;

import java.util.HashMap;
import java.util.Map;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;

/** A module's functions in SSA form, each prepared when it is first needed. Their blocks must not change meanwhile. */
public final class Program {
    /** Variables that feed each other around a loop can take exponential time to untangle. */
    private static final int STEPS_FOR_A_LOOP = 20_000;

    private final IrModule module;
    private final Map<Function, ControlFlow> flows = new HashMap<>();
    private int stepsLeft;

    public Program(IrModule module) {
        this.module = module;
    }

    IrModule module() {
        return module;
    }

    void startAnalysis() {
        stepsLeft = STEPS_FOR_A_LOOP;
    }

    boolean spendStep() {
        return --stepsLeft >= 0;
    }

    public ControlFlow flowOf(Function function) {
        module.promoteLocals(function);
        return flows.computeIfAbsent(function, ControlFlow::new);
    }
}
