package outgrow.analysis;

import java.util.HashMap;
import java.util.Map;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;

/** A module's functions in SSA form, each prepared when it is first needed. Their blocks must not change meanwhile. */
public final class Program {
    private final IrModule module;
    private final Map<Function, ControlFlow> flows = new HashMap<>();

    public Program(IrModule module) {
        this.module = module;
    }

    IrModule module() {
        return module;
    }

    public ControlFlow flowOf(Function function) {
        module.promoteLocals(function);
        return flows.computeIfAbsent(function, ControlFlow::new);
    }
}
