package outgrow.llvm;

import java.util.List;
import java.util.stream.IntStream;

public record Type(long handle) {
    private static final int VOID = 0;
    private static final int LABEL = 7;
    private static final int INTEGER = 8;
    private static final int STRUCT = 10;
    private static final int ARRAY = 11;
    private static final int POINTER = 12;
    private static final int VECTOR = 13;

    public boolean isVoid() {
        return kind() == VOID;
    }

    public boolean isInteger() {
        return kind() == INTEGER;
    }

    public boolean isFloating() {
        return kind() > VOID && kind() < LABEL;
    }

    public boolean isStruct() {
        return kind() == STRUCT;
    }

    public boolean isArray() {
        return kind() == ARRAY;
    }

    public boolean isAggregate() {
        return kind() == STRUCT || kind() == ARRAY;
    }

    public boolean isPointer() {
        return kind() == POINTER;
    }

    /** Whether a value of this type fits a machine word as it is, or once extended. */
    public boolean isWord() {
        return isPointer() || (isInteger() && bits() <= Long.SIZE);
    }

    public boolean containsPointer() {
        return isPointer()
                || (kind() == ARRAY && element().containsPointer())
                || (isStruct() && fields().stream().anyMatch(Type::containsPointer));
    }

    public int bits() {
        return Llvm.integer("LLVMGetIntTypeWidth", handle);
    }

    /** How many numbers an operation on this type yields. */
    public int lanes() {
        return kind() == VECTOR ? Llvm.integer("LLVMGetVectorSize", handle) : 1;
    }

    /** Of an array or a vector. */
    public Type element() {
        return new Type(Llvm.call("LLVMGetElementType", handle));
    }

    public List<Type> fields() {
        return IntStream.range(0, Llvm.integer("LLVMCountStructElementTypes", handle))
                .mapToObj(i -> new Type(Llvm.call("LLVMStructGetTypeAtIndex", handle, i)))
                .toList();
    }

    /** Of a function's type. */
    public Type result() {
        return new Type(Llvm.call("LLVMGetReturnType", handle));
    }

    public boolean isVariadic() {
        return Llvm.test("LLVMIsFunctionVarArg", handle);
    }

    /** The type of a function that returns this type. */
    public Type functionOf(List<Type> parameters) {
        try (Scratch scratch = new Scratch()) {
            return new Type(Llvm.call("LLVMFunctionType", handle, scratch.types(parameters), parameters.size(), 0));
        }
    }

    public Type arrayOf(long count) {
        return new Type(Llvm.call("LLVMArrayType2", handle, count));
    }

    public Value constant(long number) {
        return new Value(Llvm.call("LLVMConstInt", handle, number, 1));
    }

    public Value zero() {
        return new Value(Llvm.call("LLVMConstNull", handle));
    }

    private int kind() {
        return Llvm.integer("LLVMGetTypeKind", handle);
    }
}
