package outgrow.llvm;

/** A global variable. */
public record Variable(Value address) {
    public boolean isDefined() {
        return !Llvm.test("LLVMIsDeclaration", address.handle());
    }

    /** Whether it lives elsewhere, even if a header supplied its value. */
    public boolean isImported() {
        return !isDefined() || Linkage.of(address) == Linkage.AVAILABLE_EXTERNALLY;
    }

    /** Whether this module holds all of its uses. */
    public boolean isLocal() {
        return Linkage.of(address) == Linkage.INTERNAL || Linkage.of(address) == Linkage.PRIVATE;
    }

    public Type type() {
        return new Type(Llvm.call("LLVMGlobalGetValueType", address.handle()));
    }

    /** Of a variable that is defined here. */
    public Value initialValue() {
        return new Value(Llvm.call("LLVMGetInitializer", address.handle()));
    }

    public boolean isReadOnly() {
        return Llvm.test("LLVMIsGlobalConstant", address.handle());
    }

    public boolean isThreadLocal() {
        return Llvm.test("LLVMIsThreadLocal", address.handle());
    }

    public boolean startsAsZeros() {
        return Llvm.test("LLVMIsNull", Llvm.call("LLVMGetInitializer", address.handle()));
    }

    /** Gives it a definition here, as zeros, which merges with those of other files and overrides a library's. */
    public void defineWeakly() {
        Llvm.call("LLVMSetInitializer", address.handle(), type().zero().handle());
        Linkage.set(address, Linkage.WEAK);
    }

    public void clearThreadLocal() {
        Llvm.call("LLVMSetThreadLocal", address.handle(), 0);
    }

    public void moveTo(String section) {
        if (Linkage.of(address) == Linkage.COMMON) {
            Linkage.set(address, Linkage.WEAK); // the nearest kind that can have a section
        }
        Llvm.call("LLVMSetGlobalConstant", address.handle(), 0); // a section is all writable, or not at all
        try (Scratch scratch = new Scratch()) {
            Llvm.call("LLVMSetSection", address.handle(), scratch.text(section));
        }
    }
}
