package outgrow.distribute;

import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Type;

/** What only flang's code needs. */
final class FortranProgram {
    private FortranProgram() {}

    static void rewrite(IrModule module, int floatingPointTraps) {
        Type integer = module.integer(32);
        if (floatingPointTraps != 0) {
            // The other ranks get the setting with each fork.
            module.callsOf("_FortranAProgramStart")
                    .forEach(start -> Builder.before(module, start.next())
                            .call("feenableexcept", integer, integer.constant(floatingPointTraps)));
        }
        for (Function function : module.functions()) {
            if (function.name().startsWith("_FortranAioBegin")) {
                function.calls()
                        .forEach(
                                call -> Builder.before(module, call).call("outgrow_statement_begin", module.nothing()));
            }
        }
        module.callsOf("_FortranAioEndIoStatement")
                .forEach(call -> Builder.before(module, call.next()).call("outgrow_statement_end", module.nothing()));
    }
}
