package outgrow.typecheck;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import outgrow.llvm.Builder;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.SourceType;
import outgrow.llvm.Value;

/** Records a function's local variables while it runs, however it is left. See runtime/typecheck/stacks.h. */
final class Locals {
    private static final Pattern RETURNS_TWICE = Pattern.compile("_*(sig)?setjmp|llvm\\.eh\\.sjlj\\.setjmp");
    private static final String CATCH = "__cxa_begin_catch";

    private final Subject subject;
    private final IrModule module;
    private final Function function;

    private Locals(Subject subject, Function function) {
        this.subject = subject;
        this.module = subject.module();
        this.function = function;
    }

    /** A coroutine's variables outlive its calls, and nothing may follow a forced tail call. */
    static List<Runnable> plan(Subject subject, Function function, List<Value> instructions) {
        List<Value> calls = instructions.stream().filter(Subject::isCall).toList();
        if (calls.stream().anyMatch(call -> call.mustBeTailCall() || call.calls("llvm.coro."))) {
            return List.of();
        }
        List<Value> kept = instructions.stream()
                .filter(each -> each.opcode() == Opcode.ALLOCA)
                .filter(local -> isRecordable(subject.declarations().variablesAt(function, local))
                        || isFromAlloca(subject, local))
                .filter(subject.matters())
                .toList();
        Map<Value, Value> sites = new LinkedHashMap<>();
        Locals locals = new Locals(subject, function);
        kept.forEach(local -> sites.put(local, locals.siteOf(local)));
        List<Value> addressed = instructions.stream()
                .filter(each -> each.opcode() == Opcode.POINTER_TO_INTEGER
                        && kept.contains(each.operand(0).withoutOffsets()))
                .toList();
        return List.of(
                () -> locals.record(sites, instructions, calls),
                () -> addressed.forEach(each -> subject.hook(
                        Builder.before(subject.module(), each),
                        "addressed",
                        each.operand(0).withoutOffsets())));
    }

    private static boolean isRecordable(List<Binding> variables) {
        return !variables.isEmpty()
                && variables.stream()
                        .noneMatch(each ->
                                each.type().filter(SourceType::isDescriptor).isPresent());
    }

    private static boolean isFromAlloca(Subject subject, Value local) {
        return local.allocatedType().equals(subject.module().integer(Byte.SIZE))
                && local.operand(0).asNumber().orElse(0) != 1;
    }

    private Value siteOf(Value local) {
        List<Binding> variables = subject.declarations().variablesAt(function, local);
        if (!variables.isEmpty()) {
            return subject.descriptions()
                    .storageOf(
                            variables,
                            module.sizeOf(local.allocatedType()),
                            variables.getFirst().name());
        }
        Destinations.Destination destination = Destinations.of(subject, local);
        return subject.descriptions().site(module.placeOf(local), destination.name(), destination.layout(), 0);
    }

    private void record(Map<Value, Value> sites, List<Value> instructions, List<Value> calls) {
        calls.stream()
                .filter(call -> RETURNS_TWICE.matcher(Subject.calleeOf(call)).matches())
                .forEach(call -> {
                    Value depth = depth(Builder.before(module, call));
                    subject.after(call, builder -> subject.hook(builder, "pop_to", depth));
                });
        List<Value> catches = calls.stream().filter(call -> call.calls(CATCH)).toList();
        if (sites.isEmpty() && catches.isEmpty()) {
            return;
        }
        List<Value> entry = function.entry().instructions();
        List<Value> leading =
                entry.stream().takeWhile(each -> each.opcode() == Opcode.ALLOCA).toList();
        Builder start = Builder.before(module, entry.get(leading.size()));
        boolean grows = !leading.containsAll(sites.keySet());
        if (!sites.isEmpty()) {
            Value onEntry = depth(start);
            sites.forEach((local, site) ->
                    push(leading.contains(local) ? start : Builder.before(module, local.next()), local, site));
            instructions.stream()
                    .filter(each -> each.opcode() == Opcode.RETURN)
                    .forEach(exit -> subject.hook(Builder.before(module, exit), "pop_to", onEntry));
        }
        if (grows) {
            calls.stream()
                    .filter(call -> call.calls("llvm.stackrestore"))
                    .forEach(call -> subject.after(call, builder -> subject.hook(builder, "prune")));
            catches.forEach(call -> subject.hook(Builder.before(module, call), "prune"));
        } else if (!catches.isEmpty()) {
            Value settled = depth(start);
            catches.forEach(call -> subject.hook(Builder.before(module, call), "pop_to", settled));
        }
        // With these, two variables could share their memory.
        sites.keySet()
                .forEach(local -> local.users().stream()
                        .filter(user -> user.calls("llvm.lifetime"))
                        .forEach(Value::erase));
    }

    private void push(Builder builder, Value local, Value site) {
        Value count = builder.resize(local.operand(0), module.word(), false);
        subject.hook(
                builder,
                "push",
                local,
                builder.binary(Opcode.MULTIPLY, count, builder.word(module.sizeOf(local.allocatedType()))),
                site);
    }

    private Value depth(Builder builder) {
        return builder.call("outgrow_types_depth", module.word());
    }
}
