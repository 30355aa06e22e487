package outgrow.llvm;

import java.util.List;
import java.util.stream.IntStream;

public record Block(long handle) {
    public Function function() {
        return new Function(new Value(Llvm.call("LLVMGetBasicBlockParent", handle)));
    }

    public Value label() {
        return new Value(Llvm.call("LLVMBasicBlockAsValue", handle));
    }

    public List<Value> instructions() {
        return Llvm.chain(Llvm.call("LLVMGetFirstInstruction", handle), "LLVMGetNextInstruction", Value::new);
    }

    public Value first() {
        return new Value(Llvm.call("LLVMGetFirstInstruction", handle));
    }

    public List<Value> phis() {
        return instructions().stream()
                .takeWhile(each -> each.opcode() == Opcode.PHI)
                .toList();
    }

    public Value firstAfterPhis() {
        Value first = first();
        while (first.opcode() == Opcode.PHI) {
            first = first.next();
        }
        return first;
    }

    public Value terminator() {
        return new Value(Llvm.call("LLVMGetBasicBlockTerminator", handle));
    }

    /** The first of a switch is its default. */
    public List<Block> successors() {
        long terminator = terminator().handle();
        return IntStream.range(0, Llvm.integer("LLVMGetNumSuccessors", terminator))
                .mapToObj(i -> new Block(Llvm.call("LLVMGetSuccessor", terminator, i)))
                .toList();
    }
}
