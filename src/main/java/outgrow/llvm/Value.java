package outgrow.llvm;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import outgrow.diagnostics.Place;

/** An instruction, constant, argument or global. As in the C API, a method holds only for the kinds that it names. */
public record Value(long handle) {
    private static final int MUST_TAIL = 2;
    private static final int MONOTONIC = 2;
    private static final int ATOMIC_ADD = 1;
    private static final int ATOMIC_SUBTRACT = 2;
    private static final Set<Integer> FLOATING_ARITHMETIC = Set.of(9, 11, 13, 16, 19);

    private static final Map<Integer, String> FLOATING_MNEMONICS =
            Map.of(9, "+", 11, "-", 13, "*", 16, "/", 19, "%", 66, "-");

    /** Where a phi gets a value. */
    public record Incoming(Value value, Block from) {}

    public Type type() {
        return new Type(Llvm.call("LLVMTypeOf", handle));
    }

    public String name() {
        return Llvm.counted("LLVMGetValueName2", handle);
    }

    public boolean isInstruction() {
        return is("LLVMIsAInstruction");
    }

    public boolean isParameter() {
        return is("LLVMIsAArgument");
    }

    /** Globals are constants too: their addresses are. */
    public boolean isConstant() {
        return is("LLVMIsAConstant");
    }

    public boolean isConstantExpression() {
        return is("LLVMIsAConstantExpr");
    }

    public Optional<Function> asFunction() {
        return is("LLVMIsAFunction") ? Optional.of(new Function(this)) : Optional.empty();
    }

    public Optional<Variable> asVariable() {
        return is("LLVMIsAGlobalVariable") ? Optional.of(new Variable(this)) : Optional.empty();
    }

    /** Sign-extended, except that true is one. */
    public OptionalLong asNumber() {
        if (!is("LLVMIsAConstantInt") || !type().isWord()) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                Llvm.call(type().bits() == 1 ? "LLVMConstIntGetZExtValue" : "LLVMConstIntGetSExtValue", handle));
    }

    /** Of an instruction or a constant expression. */
    public Opcode opcode() {
        int number = Llvm.integer("LLVMGetInstructionOpcode", handle);
        return Opcode.of(number == 0 && isConstantExpression() ? Llvm.integer("LLVMGetConstOpcode", handle) : number);
    }

    public Value operand(int index) {
        return new Value(Llvm.call("LLVMGetOperand", handle, index));
    }

    public int operandCount() {
        return Llvm.integer("LLVMGetNumOperands", handle);
    }

    public List<Value> operands() {
        Value[] operands = new Value[operandCount()];
        Arrays.setAll(operands, this::operand);
        return List.of(operands);
    }

    public void setOperand(int index, Value value) {
        Llvm.call("LLVMSetOperand", handle, index, value.handle);
    }

    public void replaceOperand(Value old, Value replacement) {
        List<Value> operands = operands();
        IntStream.range(0, operands.size())
                .filter(i -> operands.get(i).equals(old))
                .forEach(i -> setOperand(i, replacement));
    }

    public List<Value> users() {
        return Llvm.chain(
                        Llvm.call("LLVMGetFirstUse", handle),
                        "LLVMGetNextUse",
                        use -> new Value(Llvm.call("LLVMGetUser", use)))
                .stream()
                .distinct()
                .toList()
                .reversed();
    }

    public void replaceUsesWith(Value replacement) {
        Llvm.call("LLVMReplaceAllUsesWith", handle, replacement.handle);
    }

    /** Removes an instruction, and gives its users the replacement. */
    public void replaceWith(Value replacement) {
        if (!type().isVoid()) {
            replaceUsesWith(replacement);
        }
        erase();
    }

    public void erase() {
        Llvm.call("LLVMInstructionEraseFromParent", handle);
    }

    public Block block() {
        return new Block(Llvm.call("LLVMGetInstructionParent", handle));
    }

    /** The instruction after one that does not end its block. */
    public Value next() {
        return new Value(Llvm.call("LLVMGetNextInstruction", handle));
    }

    /** Of an instruction: its own place, or else its function's. */
    public Optional<Place> place() {
        return ownPlace(Llvm.integer("LLVMGetDebugLocColumn", handle))
                .or(() -> block().function().value().ownPlace(0));
    }

    Optional<Place> ownPlace(int column) {
        int line = Llvm.integer("LLVMGetDebugLocLine", handle);
        return line == 0
                ? Optional.empty()
                : Optional.of(new Place(Llvm.counted("LLVMGetDebugLocFilename", handle), line, column));
    }

    /** Empty unless this is a direct call. */
    public Optional<Function> callee() {
        Opcode opcode = opcode();
        return opcode == Opcode.CALL || opcode == Opcode.INVOKE
                ? new Value(Llvm.call("LLVMGetCalledValue", handle)).asFunction()
                : Optional.empty();
    }

    /** Whether this is a direct call of a function whose name starts so. */
    public boolean calls(String prefix) {
        return callee().filter(function -> function.name().startsWith(prefix)).isPresent();
    }

    /** Of a call. Old C lets it differ from the callee's own. */
    public Type calledSignature() {
        return new Type(Llvm.call("LLVMGetCalledFunctionType", handle));
    }

    /** Of a call: whether the callee gets a pointer to a copy of what this argument points to. */
    public boolean passesCopy(int argument) {
        return Llvm.call("LLVMGetCallSiteEnumAttribute", handle, argument + 1, Attribute.BY_VALUE.kind()) != 0;
    }

    public List<Value> arguments() {
        return operands().subList(0, Llvm.integer("LLVMGetNumArgOperands", handle));
    }

    /** Whether this is a call that nothing but a return may follow. */
    public boolean mustBeTailCall() {
        return opcode() == Opcode.CALL && Llvm.integer("LLVMGetTailCallKind", handle) == MUST_TAIL;
    }

    /** Of a call. */
    public void forbidInlining() {
        Llvm.call("LLVMAddCallSiteAttribute", handle, Attribute.OF_FUNCTION, Attribute.NO_INLINE.create(this));
    }

    public List<Incoming> incoming() {
        return IntStream.range(0, Llvm.integer("LLVMCountIncoming", handle))
                .mapToObj(i -> new Incoming(operand(i), new Block(Llvm.call("LLVMGetIncomingBlock", handle, i))))
                .toList();
    }

    /** Empty unless this is a conditional branch, whose first successor is the one for true. */
    public Optional<Value> condition() {
        return opcode() == Opcode.BRANCH && Llvm.test("LLVMIsConditional", handle)
                ? Optional.of(new Value(Llvm.call("LLVMGetCondition", handle)))
                : Optional.empty();
    }

    public void setCondition(Value condition) {
        Llvm.call("LLVMSetCondition", handle, condition.handle);
    }

    public Comparison comparison() {
        return Comparison.of(Llvm.integer("LLVMGetICmpPredicate", handle));
    }

    /** Of a comparison. */
    public boolean isUnsigned() {
        int predicate = Llvm.integer("LLVMGetICmpPredicate", handle);
        return predicate >= Comparison.FIRST_UNSIGNED && predicate < Comparison.GREATER.number;
    }

    /** Of an addition, subtraction, multiplication or left shift. */
    public boolean cannotOverflowSigned() {
        return Llvm.test("LLVMGetNSW", handle);
    }

    /** Of a load or a store. */
    public boolean isVolatile() {
        return Llvm.test("LLVMGetVolatile", handle);
    }

    /** Whether this is the label of a block, as a branch has among its operands. */
    public Optional<Block> asBlock() {
        return Llvm.test("LLVMValueIsBasicBlock", handle)
                ? Optional.of(new Block(Llvm.call("LLVMValueAsBasicBlock", handle)))
                : Optional.empty();
    }

    /** Of a phi. */
    public void addIncoming(Value value, Block from) {
        try (Scratch scratch = new Scratch()) {
            Llvm.call("LLVMAddIncoming", handle, scratch.words(value.handle), scratch.words(from.handle()), 1);
        }
    }

    /** Of a pointer: what it is an offset from. */
    public Value withoutOffsets() {
        return opcode() == Opcode.ELEMENT_POINTER ? operand(0).withoutOffsets() : this;
    }

    /** Of a parameter. */
    public int parameterIndex() {
        return new Function(new Value(Llvm.call("LLVMGetParamParent", handle)))
                .parameters()
                .indexOf(this);
    }

    /** Of an alloca. */
    public Type allocatedType() {
        return new Type(Llvm.call("LLVMGetAllocatedType", handle));
    }

    /** Of an alloca, in bytes. */
    public int alignment() {
        return Llvm.integer("LLVMGetAlignment", handle);
    }

    /** Of an element pointer: the type that its first index counts in. */
    public Type indexedType() {
        return new Type(Llvm.call("LLVMGetGEPSourceElementType", handle));
    }

    /** Of a load or a store. */
    public boolean isOrdered() {
        return Llvm.integer("LLVMGetOrdering", handle) != 0;
    }

    /** Of an atomic instruction: whether it orders nothing but its own variable. */
    public boolean isRelaxed() {
        String query = opcode() == Opcode.COMPARE_EXCHANGE ? "LLVMGetCmpXchgSuccessOrdering" : "LLVMGetOrdering";
        return Llvm.integer(query, handle) == MONOTONIC && !isVolatile();
    }

    /** Of an atomic update. */
    public boolean addsIntegers() {
        return Set.of(ATOMIC_ADD, ATOMIC_SUBTRACT).contains(Llvm.integer("LLVMGetAtomicRMWBinOp", handle));
    }

    /** Whether it adds, subtracts, multiplies or divides floating-point numbers. */
    public boolean isFloatingArithmetic() {
        return FLOATING_ARITHMETIC.contains(Llvm.integer("LLVMGetInstructionOpcode", handle));
    }

    /** Of an instruction: a word or sign for what it does. */
    public String mnemonic() {
        int number = Llvm.integer("LLVMGetInstructionOpcode", handle);
        return FLOATING_MNEMONICS.getOrDefault(number, opcode().name().toLowerCase(Locale.ROOT));
    }

    public boolean isLandingPad() {
        return is("LLVMIsALandingPadInst");
    }

    /** Whether it puts its second operand into a copy of the struct that is its first. */
    public boolean isInsertion() {
        return is("LLVMIsAInsertValueInst");
    }

    /** Of an insertion or an extraction: which field. */
    public int fieldIndex() {
        return Llvm.integerAt(Llvm.call("LLVMGetIndices", handle));
    }

    // Written out, since a record's own are slow until the JIT has seen them, and these run for every instruction.
    @Override
    public boolean equals(Object other) {
        return other instanceof Value that && handle == that.handle;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(handle);
    }

    private boolean is(String cast) {
        return Llvm.call(cast, handle) != 0;
    }
}
