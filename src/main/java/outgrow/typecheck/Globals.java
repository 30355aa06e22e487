package outgrow.typecheck;

import java.util.List;
import java.util.Optional;
import outgrow.llvm.Builder;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.SourceType;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Records a module's global variables from a constructor. Thread-local ones stay unknown. */
final class Globals {
    private static final int BEFORE_THE_PROGRAMS = 101;

    private Globals() {}

    static List<Runnable> plan(Subject subject) {
        IrModule module = subject.module();
        List<Variable> kept = module.variables().stream()
                .filter(variable -> !variable.isImported() && !variable.isThreadLocal())
                .filter(variable -> isSources(subject, variable))
                .filter(variable -> !variable.isLocal() || subject.matters().test(variable.address()))
                .toList();
        boolean sendsUnseen = module.functions().stream().anyMatch(CheckedCalls::sendsUnseen);
        return kept.isEmpty() && !sendsUnseen ? List.of() : List.of(() -> record(subject, kept, sendsUnseen));
    }

    /** A COMMON block may lack its description, and yet be larger than another file's. */
    private static boolean isSources(Subject subject, Variable variable) {
        List<Binding> described = subject.debug().bindingsOf(variable);
        return described.isEmpty()
                ? !variable.isReadOnly() && variable.address().name().matches("[a-z]\\w*_")
                : described.stream()
                        .noneMatch(each -> each.name().isEmpty()
                                || each.type().filter(SourceType::isDescriptor).isPresent());
    }

    private static boolean isAddressed(Value pointer) {
        return pointer.users().stream()
                .anyMatch(user -> user.opcode() == Opcode.POINTER_TO_INTEGER
                        || (user.opcode() == Opcode.ELEMENT_POINTER && isAddressed(user)));
    }

    private static void record(Subject subject, List<Variable> variables, boolean sendsUnseen) {
        IrModule module = subject.module();
        Function constructor = module.define("outgrow.types", module.nothing().functionOf(List.of()));
        Builder builder = Builder.atEnd(module, constructor.entry());
        for (Variable variable : variables) {
            long bytes = module.sizeOf(variable.type());
            String name = variable.address().name().replaceAll("^_*(.*?)_*$", "/$1/");
            List<Binding> described = subject.debug().bindingsOf(variable);
            Value site = described.isEmpty()
                    ? subject.descriptions().site(module.placeOf(variable.address()), name, Optional.empty(), 0)
                    : subject.descriptions().storageOf(described, bytes, name);
            if (isAddressed(variable.address())) {
                subject.hook(builder, "addressed", variable.address());
            }
            if (bytes > 0) {
                subject.hook(builder, "global", variable.address(), builder.word(bytes), site);
            }
        }
        if (sendsUnseen) {
            subject.hook(builder, "unseen_messages");
        }
        builder.returnNothing();
        subject.constants().addConstructor(constructor, BEFORE_THE_PROGRAMS);
    }
}
