package outgrow.llvm;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts instructions at one place. Any number of builders may be in use on a module at once. */
public final class Builder {
    private final IrModule module;
    private final Block block;
    private final @Nullable Value before;

    private Builder(IrModule module, Block block, @Nullable Value before) {
        this.module = module;
        this.block = block;
        this.before = before;
    }

    /** What it builds has the instruction's source line. */
    public static Builder before(IrModule module, Value instruction) {
        return new Builder(module, instruction.block(), instruction);
    }

    /** Where an instruction has finished without an exception. Empty if no place is reached only from there. */
    public static Optional<Builder> after(IrModule module, Value instruction) {
        if (instruction.opcode() != Opcode.INVOKE) {
            return instruction.mustBeTailCall() ? Optional.empty() : Optional.of(before(module, instruction.next()));
        }
        return Optional.of(instruction.block().successors().getFirst())
                .filter(normal -> normal.label().users().size() == 1)
                .map(normal -> before(module, normal.firstAfterPhis()));
    }

    public static Builder atEnd(IrModule module, Block block) {
        return new Builder(module, block, null);
    }

    /** Makes an instruction the first of its block, by moving those before it to a new block that jumps there. */
    public static void splitBefore(IrModule module, Value instruction) {
        Block old = instruction.block();
        Block head = old.function().addBlock();
        Llvm.call("LLVMMoveBasicBlockBefore", head.handle(), old.handle());
        old.label().users().forEach(jump -> jump.replaceOperand(old.label(), head.label()));
        Builder builder = atEnd(module, head);
        for (Value next = old.first(); !next.equals(instruction); next = old.first()) {
            Llvm.call("LLVMInstructionRemoveFromParent", next.handle());
            builder.build("LLVMInsertIntoBuilder", next.handle());
        }
        builder.jump(old);
    }

    public Value word(long number) {
        return module.word().constant(number);
    }

    /** The address of a constant C string. */
    public Value text(String characters) {
        try (Scratch scratch = new Scratch()) {
            return build("LLVMBuildGlobalString", scratch.text(characters), Llvm.NO_NAME);
        }
    }

    /** A variable in the function's frame, however often this place is reached. */
    public Value local(Type type) {
        Block entry = block.function().entry();
        Builder top = entry.first().handle() == 0 ? atEnd(module, entry) : before(module, entry.first());
        return top.build("LLVMBuildAlloca", type.handle(), Llvm.NO_NAME);
    }

    /** A local array that holds these words. */
    public Value words(List<Value> words) {
        Value array = local(module.word().arrayOf(words.size()));
        for (int i = 0; i < words.size(); i++) {
            store(words.get(i), wordAt(array, i));
        }
        return array;
    }

    public Value wordAt(Value array, int index) {
        return element(module.word(), array, List.of(word(index)));
    }

    public Value element(Type indexed, Value base, List<Value> indices) {
        try (Scratch scratch = new Scratch()) {
            return build(
                    "LLVMBuildGEP2",
                    indexed.handle(),
                    base.handle(),
                    scratch.values(indices),
                    indices.size(),
                    Llvm.NO_NAME);
        }
    }

    public Value field(Type struct, Value base, int index) {
        return build("LLVMBuildStructGEP2", struct.handle(), base.handle(), index, Llvm.NO_NAME);
    }

    public Value load(Type type, Value address) {
        return build("LLVMBuildLoad2", type.handle(), address.handle(), Llvm.NO_NAME);
    }

    public void store(Value value, Value address) {
        build("LLVMBuildStore", value.handle(), address.handle());
    }

    public Value binary(Opcode opcode, Value left, Value right) {
        return build("LLVMBuildBinOp", opcode.number, left.handle(), right.handle(), Llvm.NO_NAME);
    }

    public Value compare(Comparison comparison, Value left, Value right) {
        return build("LLVMBuildICmp", comparison.number, left.handle(), right.handle(), Llvm.NO_NAME);
    }

    public Value select(Value condition, Value ifTrue, Value ifFalse) {
        return build("LLVMBuildSelect", condition.handle(), ifTrue.handle(), ifFalse.handle(), Llvm.NO_NAME);
    }

    public Value cast(Opcode opcode, Value value, Type type) {
        return build("LLVMBuildCast", opcode.number, value.handle(), type.handle(), Llvm.NO_NAME);
    }

    public Value resize(Value integer, Type type, boolean signed) {
        return build("LLVMBuildIntCast2", integer.handle(), type.handle(), signed ? 1 : 0, Llvm.NO_NAME);
    }

    /** A pointer or an integer as a signed word. True becomes one. */
    public Value toWord(Value value) {
        return value.type().isPointer()
                ? cast(Opcode.POINTER_TO_INTEGER, value, module.word())
                : resize(value, module.word(), value.type().bits() > 1);
    }

    /** Turns an undefined value into some fixed one. */
    public Value freeze(Value value) {
        return build("LLVMBuildFreeze", value.handle(), Llvm.NO_NAME);
    }

    public Value call(Function callee, List<Value> arguments) {
        try (Scratch scratch = new Scratch()) {
            return build(
                    "LLVMBuildCall2",
                    callee.signature().handle(),
                    callee.value().handle(),
                    scratch.values(arguments),
                    arguments.size(),
                    Llvm.NO_NAME);
        }
    }

    /** Calls an external function, whose signature follows from the arguments. */
    public Value call(String name, Type result, Value... arguments) {
        List<Value> list = List.of(arguments);
        return call(
                module.declare(
                        name, result.functionOf(list.stream().map(Value::type).toList())),
                list);
    }

    /** A plain call that does what a direct invoke does when nothing is thrown. */
    public Value callInsteadOf(Value invoke) {
        List<Value> arguments = invoke.arguments();
        try (Scratch scratch = new Scratch()) {
            Value call = build(
                    "LLVMBuildCall2",
                    invoke.calledSignature().handle(),
                    invoke.callee().orElseThrow().value().handle(),
                    scratch.values(arguments),
                    arguments.size(),
                    Llvm.NO_NAME);
            for (int index = Attribute.OF_FUNCTION; index <= arguments.size(); index++) {
                int count = Llvm.integer("LLVMGetCallSiteAttributeCount", invoke.handle(), index);
                long attributes = scratch.words(new long[count]);
                Llvm.call("LLVMGetCallSiteAttributes", invoke.handle(), index, attributes);
                for (long i = 0; i < count; i++) {
                    Llvm.call(
                            "LLVMAddCallSiteAttribute", call.handle(), index, Llvm.wordAt(attributes + i * Long.BYTES));
                }
            }
            return call;
        }
    }

    /** A copy of an instruction, with its attributes but not its source line. */
    public Value copy(Value instruction) {
        long copy = Llvm.call("LLVMInstructionClone", instruction.handle());
        Llvm.call("LLVMInstructionSetDebugLoc", copy, 0);
        build("LLVMInsertIntoBuilder", copy);
        return new Value(copy);
    }

    public Value phi(Type type) {
        return build("LLVMBuildPhi", type.handle(), Llvm.NO_NAME);
    }

    public void jump(Block target) {
        build("LLVMBuildBr", target.handle());
    }

    public void branch(Value condition, Block ifTrue, Block ifFalse) {
        build("LLVMBuildCondBr", condition.handle(), ifTrue.handle(), ifFalse.handle());
    }

    public void returnNothing() {
        build("LLVMBuildRetVoid");
    }

    public void returnValue(Value value) {
        build("LLVMBuildRet", value.handle());
    }

    private Value build(String function, long... operands) {
        Llvm.call("LLVMSetCurrentDebugLocation2", module.builder, 0);
        if (before == null) {
            Llvm.call("LLVMPositionBuilderAtEnd", module.builder, block.handle());
        } else {
            Llvm.call("LLVMPositionBuilderBefore", module.builder, before.handle());
        }
        long[] arguments = new long[operands.length + 1];
        arguments[0] = module.builder;
        System.arraycopy(operands, 0, arguments, 1, operands.length);
        return new Value(Llvm.call(function, arguments));
    }
}
