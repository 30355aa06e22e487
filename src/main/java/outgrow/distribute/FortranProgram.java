package outgrow.distribute;

import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;

/** What only flang's code needs. */
final class FortranProgram {
    private FortranProgram() {}

    /** flang allocates the counter of a simd loop where the loop starts, and from there it is never promoted to a value. */
    static void hoistSimdCounters(IrModule module) {
        module.functions().stream()
                .filter(function -> function.name().matches("_Q.*|.*_(\\.\\.omp_par.*)?"))
                .flatMap(function -> function.instructions().stream())
                .filter(value -> value.opcode() == Opcode.ALLOCA && value.name().startsWith(".linear_"))
                .toList()
                .forEach(counter ->
                        counter.replaceWith(Builder.before(module, counter).local(counter.allocatedType())));
    }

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
