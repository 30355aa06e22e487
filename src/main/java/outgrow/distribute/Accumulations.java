package outgrow.distribute;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.analysis.Writes;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Lets the runtime collect a loop's {@link Update}s. See runtime/openmp/accumulation.h. */
final class Accumulations {
    /** The functions that make updates. They run while the runtime holds the token. */
    static final String MAKER = "outgrow.update";

    private static final String GUARD = "outgrow.guard";
    private static final long OPERAND_BYTES = 16;
    private static final int MAX_CALL_DEPTH = 3;

    private Accumulations() {}

    static void rewrite(IrModule module, Decisions decisions) {
        module.functions().stream()
                .filter(function -> function.instructions().stream().anyMatch(Accumulations::mayBeginUpdate))
                .toList()
                .forEach(function -> rewrite(module, function, decisions));
    }

    private static boolean mayBeginUpdate(Value instruction) {
        return instruction.opcode() == Opcode.ATOMIC_UPDATE
                || instruction.opcode() == Opcode.COMPARE_EXCHANGE
                || instruction.calls("outgrow_lock");
    }

    private static void rewrite(IrModule module, Function function, Decisions decisions) {
        module.promoteLocals(function);
        ControlFlow flow = new ControlFlow(function);
        List<Update> updates = flow.blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .flatMap(instruction -> Update.at(instruction, flow).stream())
                .filter(update -> fits(module, update))
                .toList();
        Map<Update, Loop> scopes = new LinkedHashMap<>();
        updates.forEach(update -> scopeOf(update, updates, flow).ifPresent(scope -> scopes.put(update, scope)));
        List<Value> collected = scopes.keySet().stream()
                .flatMap(update -> Stream.concat(update.steps().stream(), update.brackets().stream()))
                .toList();
        scopes.keySet()
                .forEach(update -> decisions.accumulated(
                        update.brackets().isEmpty()
                                ? update.last()
                                : update.brackets().getFirst()));
        scopes.values().stream().distinct().forEach(scope -> guard(module, scope, collected));
        scopes.keySet().forEach(update -> replace(module, update));
    }

    private static boolean fits(IrModule module, Update update) {
        return module.sizeOf(update.steps().getFirst().type()) <= Long.BYTES
                && module.sizeOf(module.struct(
                                update.inputs().stream().map(Value::type).toList()))
                        <= OPERAND_BYTES;
    }

    /** The outermost loop around an update that has no inner loop without one, which the guards would slow down. */
    private static Optional<Loop> scopeOf(Update update, List<Update> all, ControlFlow flow) {
        return flow.loopsAround(update.last().block()).stream()
                .filter(loop -> loop.contains(update.steps().getFirst().block()))
                .filter(loop -> flow.loops().stream()
                        .filter(inner -> loop.contains(inner.header()))
                        .allMatch(inner -> all.stream()
                                .anyMatch(each -> inner.contains(each.last().block()))))
                .findFirst();
    }

    private static void guard(IrModule module, Loop scope, List<Value> collected) {
        for (Value instruction : scope.instructions().stream()
                .filter(each -> !collected.contains(each))
                .toList()) {
            if (instruction.opcode() == Opcode.LOAD || instruction.opcode() == Opcode.STORE) {
                Type type = instruction.opcode() == Opcode.LOAD
                        ? instruction.type()
                        : instruction.operand(0).type();
                Builder builder = Builder.before(module, instruction);
                builder.call(
                        module.function(GUARD).orElseGet(() -> defineGuard(module)),
                        List.of(builder.toWord(instruction.operands().getLast()), builder.word(module.sizeOf(type))));
            } else if (instruction.opcode() == Opcode.INVOKE
                    || instruction.calls("llvm.stackrestore")
                    || instruction.calls("llvm.lifetime.end")
                    || !(instruction.calls(Attention.COUNT_DOWN)
                            || onlyComputes(module, instruction, MAX_CALL_DEPTH))) {
                settleBefore(module, instruction);
            }
        }
        scope.blocks().stream()
                .filter(block -> block.terminator().opcode() != Opcode.INVOKE)
                .flatMap(block -> block.successors().stream())
                .filter(block -> !scope.contains(block))
                .distinct()
                .forEach(exit -> settleBefore(module, exit.firstAfterPhis()));
    }

    private static boolean onlyComputes(IrModule module, Value instruction, int depth) {
        if (Writes.none(instruction)) {
            return instruction.opcode() != Opcode.LOAD && instruction.opcode() != Opcode.FENCE;
        }
        Optional<Function> callee =
                instruction.callee().filter(each -> depth > 0 && each.hasBody() && !each.isReplaceable());
        callee.ifPresent(module::promoteLocals);
        return callee.filter(
                        each -> each.instructions().stream().allMatch(inner -> onlyComputes(module, inner, depth - 1)))
                .isPresent();
    }

    private static void settleBefore(IrModule module, Value instruction) {
        Builder.before(module, instruction).call("outgrow_settle", module.nothing());
    }

    private static Function defineGuard(IrModule module) {
        Function function = module.define(GUARD, module.nothing().functionOf(List.of(module.word(), module.word())))
                .with(Attribute.ALWAYS_INLINE);
        Builder entry = Builder.atEnd(module, function.entry());
        Value start = function.parameters().getFirst();
        Value end = entry.binary(Opcode.ADD, start, function.parameters().getLast());
        Value low = entry.load(
                module.word(),
                module.declareThreadLocal("outgrow_unsettled_start", module.word())
                        .address());
        Value high = entry.load(
                module.word(),
                module.declareThreadLocal("outgrow_unsettled_end", module.word())
                        .address());
        Block within = function.addBlock();
        Block done = function.addBlock();
        entry.branch(
                entry.binary(
                        Opcode.AND,
                        entry.compare(Comparison.LESS, start, high),
                        entry.compare(Comparison.LESS, low, end)),
                within,
                done);
        Builder builder = Builder.atEnd(module, within);
        builder.call("outgrow_settle_if_touched", module.nothing(), start, end);
        builder.jump(done);
        Builder.atEnd(module, done).returnNothing();
        return function;
    }

    private static void replace(IrModule module, Update update) {
        Builder builder = Builder.before(module, update.last());
        Frame frame = Frame.pack(
                module, builder, update.inputs(), List.of(module.integer(8).arrayOf(OPERAND_BYTES)));
        builder.call(
                "outgrow_accumulate",
                module.nothing(),
                update.brackets().isEmpty()
                        ? module.pointer().zero()
                        : update.brackets().getFirst().operand(0),
                defineMaker(module, update, frame).value(),
                update.address(),
                builder.word(module.sizeOf(update.steps().getFirst().type())),
                frame.address(),
                builder.word(update.sums() ? 1 : 0));
        if (update.retries()) {
            update.last().block().terminator().setCondition(module.integer(1).constant(1));
        }
        update.steps()
                .reversed()
                .forEach(step -> step.replaceWith((step.type().isVoid() ? module.word() : step.type()).zero()));
        update.brackets().forEach(Value::erase);
    }

    private static Function defineMaker(IrModule module, Update update, Frame frame) {
        Function function = module.define(
                        MAKER, module.nothing().functionOf(List.of(module.pointer(), module.pointer())))
                .withTargetOf(update.last().block().function());
        Builder builder = Builder.atEnd(module, function.entry());
        Map<Value, Value> copies =
                new HashMap<>(Map.of(update.address(), function.parameters().getFirst()));
        for (int i = 0; i < update.inputs().size(); i++) {
            copies.put(
                    update.inputs().get(i),
                    frame.at(function.parameters().getLast()).load(builder, i));
        }
        Block retry = function.entry();
        for (Value step : update.steps()) {
            if (step.opcode() == Opcode.PHI) {
                retry = function.addBlock();
                builder.jump(retry);
                builder = Builder.atEnd(module, retry);
                copies.put(step, builder.phi(step.type()));
            } else {
                Value copy = builder.copy(step);
                List<Value> operands = step.operands();
                for (int i = 0; i < operands.size(); i++) {
                    copy.setOperand(i, copies.getOrDefault(operands.get(i), operands.get(i)));
                }
                copies.put(step, copy);
            }
        }
        if (update.retries()) {
            Block original = update.last().block();
            for (Value.Incoming way : original.first().incoming()) {
                retry.first()
                        .addIncoming(
                                copies.getOrDefault(way.value(), way.value()),
                                way.from().equals(original) ? retry : function.entry());
            }
            Block done = function.addBlock();
            Value succeeded = original.terminator().condition().orElseThrow();
            builder.branch(copies.getOrDefault(succeeded, succeeded), done, retry);
            builder = Builder.atEnd(module, done);
        }
        builder.returnNothing();
        return function;
    }
}
