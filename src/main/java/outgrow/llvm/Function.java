package outgrow.llvm;

import java.util.List;

public record Function(Value value) {
    public String name() {
        return value.name();
    }

    public Type signature() {
        return new Type(Llvm.call("LLVMGlobalGetValueType", value.handle()));
    }

    public boolean hasBody() {
        return !Llvm.test("LLVMIsDeclaration", value.handle());
    }

    /** Whether the code lives elsewhere, even if a header supplied a body for inlining. */
    public boolean isImported() {
        return !hasBody() || Linkage.of(value) == Linkage.AVAILABLE_EXTERNALLY;
    }

    /** Whether the linker may choose a different body from the one here. */
    public boolean isReplaceable() {
        return Linkage.of(value) == Linkage.WEAK;
    }

    /** Whether other modules may have a body of their own, from the same source. */
    public boolean isDuplicated() {
        return !isLocal() && Linkage.of(value) != Linkage.EXTERNAL;
    }

    /** Whether this module holds all of its uses. */
    public boolean isLocal() {
        return Linkage.of(value) == Linkage.INTERNAL || Linkage.of(value) == Linkage.PRIVATE;
    }

    public List<Value> parameters() {
        return Llvm.chain(Llvm.call("LLVMGetFirstParam", value.handle()), "LLVMGetNextParam", Value::new);
    }

    public List<Block> blocks() {
        return Llvm.chain(Llvm.call("LLVMGetFirstBasicBlock", value.handle()), "LLVMGetNextBasicBlock", Block::new);
    }

    public Block entry() {
        return new Block(Llvm.call("LLVMGetFirstBasicBlock", value.handle()));
    }

    public List<Value> instructions() {
        return blocks().stream().flatMap(block -> block.instructions().stream()).toList();
    }

    /** The direct calls of this function. */
    public List<Value> calls() {
        return value.users().stream()
                .filter(user -> user.callee().filter(this::equals).isPresent())
                .toList();
    }

    public Block addBlock() {
        long context = Llvm.call("LLVMGetValueContext", value.handle());
        return new Block(Llvm.call("LLVMAppendBasicBlockInContext", context, value.handle(), Llvm.NO_NAME));
    }

    /** Takes over the other function's processor, floating-point rules and the like, which are all strings. */
    public Function withTargetOf(Function other) {
        int count = Llvm.integer("LLVMGetAttributeCountAtIndex", other.value.handle(), Attribute.OF_FUNCTION);
        try (Scratch scratch = new Scratch()) {
            long attributes = scratch.words(new long[count]);
            Llvm.call("LLVMGetAttributesAtIndex", other.value.handle(), Attribute.OF_FUNCTION, attributes);
            for (long i = 0; i < count; i++) {
                long attribute = Llvm.wordAt(attributes + i * Long.BYTES);
                if (Llvm.test("LLVMIsStringAttribute", attribute)) {
                    Llvm.call("LLVMAddAttributeAtIndex", value.handle(), Attribute.OF_FUNCTION, attribute);
                }
            }
        }
        return this;
    }

    /** Keeps it in the module even if nothing calls it. */
    public void export() {
        Linkage.set(value, Linkage.EXTERNAL);
    }

    public boolean has(Attribute attribute) {
        return Llvm.call("LLVMGetEnumAttributeAtIndex", value.handle(), Attribute.OF_FUNCTION, attribute.kind()) != 0;
    }

    public Function returningFreshMemory() {
        Llvm.call("LLVMAddAttributeAtIndex", value.handle(), Attribute.OF_RESULT, Attribute.NO_ALIAS.create(value));
        return this;
    }

    public Function with(Attribute... attributes) {
        for (Attribute attribute : attributes) {
            Llvm.call("LLVMAddAttributeAtIndex", value.handle(), Attribute.OF_FUNCTION, attribute.create(value));
        }
        return this;
    }
}
