package outgrow.typecheck;

import java.util.ArrayList;
import java.util.List;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** Makes an unoptimised module with full debug information record its objects, and announce its checked calls. */
public final class TypeChecks {
    /** Unless it is {@code filtered}, even objects that cannot reach a checked call are recorded. */
    public record Options(boolean filtered, boolean distributed) {}

    private TypeChecks() {}

    public static void instrument(IrModule module, Options options) {
        Subject subject = Subject.of(module, options.filtered());
        // All is planned before anything changes, since a hook would look like a use of its object.
        List<Runnable> edits = new ArrayList<>(Globals.plan(subject));
        for (Function function : module.functions()) {
            if (function.hasBody()) {
                List<Value> instructions = function.instructions();
                edits.addAll(Locals.plan(subject, function, instructions));
                instructions.stream().filter(Subject::isCall).forEach(call -> {
                    edits.addAll(HeapBlocks.plan(subject, call));
                    CheckedCalls.plan(subject, call, options.distributed()).ifPresent(edits::add);
                });
            }
        }
        edits.forEach(Runnable::run);
    }
}
