package outgrow.distribute;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Problem;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/**
 * Moves thread-local variables into shared memory. Each becomes an ordinary variable that only holds the initial
 * value, and every use asks the runtime for the calling thread's instance.
 */
final class Threadprivates {
    /** How flang reaches a threadprivate variable: by its address, its size, and a cell for the runtime's use. */
    private static final String CACHED = "__kmpc_threadprivate_cached";

    private static final String ZEROS = ".bss.outgrow.threadprivate";

    private final IrModule module;
    private final Function instanceOf;

    private Threadprivates(IrModule module) {
        this.module = module;
        // The answer never changes within a thread, so the optimiser may hoist and merge the calls.
        instanceOf = module.declare("outgrow_threadprivate", module.pointer().functionOf(List.of(module.pointer())))
                .with(Attribute.NO_MEMORY, Attribute.NO_UNWIND, Attribute.WILL_RETURN, Attribute.SPECULATABLE);
    }

    static boolean handles(String name) {
        return name.equals(CACHED);
    }

    static void rewrite(IrModule module) {
        module.callsOf(CACHED).forEach(call -> replaceCached(module, call));
        List<Variable> variables =
                module.variables().stream().filter(Variable::isThreadLocal).toList();
        if (variables.isEmpty()) {
            return;
        }
        module.callsOf("llvm.threadlocal.address.p0").forEach(call -> call.replaceWith(call.operand(0)));
        Threadprivates pass = new Threadprivates(module);
        for (Variable variable : variables) {
            pass.redirectUsers(variable.address());
        }
        for (Variable variable : variables) {
            variable.clearThreadLocal();
            if (variable.isDefined()) {
                variable.moveTo(variable.startsAsZeros() ? ZEROS : ".data.outgrow.threadprivate");
            }
        }
    }

    private static void replaceCached(IrModule module, Value call) {
        Value cell = call.operand(4);
        String name = cell.name() + ".instance";
        Variable instance = module.variable(name).orElseGet(() -> {
            Variable added = module.defineVariable(name, module.pointer());
            added.defineWeakly();
            added.moveTo(ZEROS);
            return added;
        });
        call.replaceWith(Builder.before(module, call)
                .call(
                        "outgrow_threadprivate_cached",
                        call.type(),
                        call.operand(2),
                        call.operand(3),
                        cell,
                        instance.address()));
    }

    private void redirectUsers(Value constant) {
        for (Value user : constant.users()) {
            if (user.isConstantExpression()) {
                redirectUsers(user);
            } else if (user.isInstruction()
                    && !user.callee().filter(instanceOf::equals).isPresent()) {
                redirectOperands(user, constant);
            }
        }
    }

    private void redirectOperands(Value user, Value constant) {
        Map<Block, Value> byBlock = new HashMap<>(); // a phi must get one value from each block
        List<Value> operands = user.operands();
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i).equals(constant)) {
                Value before = user.opcode() == Opcode.PHI
                        ? user.incoming().get(i).from().terminator()
                        : user;
                user.setOperand(i, byBlock.computeIfAbsent(before.block(), _ -> instance(constant, before)));
            }
        }
    }

    /** Computes a constant afresh, with this thread's addresses in it. */
    private Value instance(Value constant, Value before) {
        Builder builder = Builder.before(module, before);
        if (constant.asVariable().filter(Variable::isThreadLocal).isPresent()) {
            return builder.call(instanceOf, List.of(constant));
        }
        if (!constant.isConstantExpression()) {
            return constant;
        }
        List<Value> operands = constant.operands().stream()
                .map(operand -> instance(operand, before))
                .toList();
        return switch (constant.opcode()) {
            case ELEMENT_POINTER ->
                builder.element(constant.indexedType(), operands.getFirst(), operands.subList(1, operands.size()));
            case POINTER_TO_INTEGER, INTEGER_TO_POINTER, TRUNCATE ->
                builder.cast(constant.opcode(), operands.getFirst(), constant.type());
            case ADD, SUBTRACT, XOR -> builder.binary(constant.opcode(), operands.get(0), operands.get(1));
            default ->
                throw Failure.of(List.of(Problem.at(
                        module.placeOf(before),
                        "this use of a threadprivate variable's address is not supported",
                        "Store the address in a pointer variable first.")));
        };
    }
}
