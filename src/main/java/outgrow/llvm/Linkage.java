package outgrow.llvm;

/** Numbers from the C API. */
final class Linkage {
    static final int EXTERNAL = 0;
    static final int AVAILABLE_EXTERNALLY = 1;
    static final int WEAK = 5;
    static final int APPENDING = 7;
    static final int INTERNAL = 8;
    static final int PRIVATE = 9;
    static final int COMMON = 14;

    private Linkage() {}

    static int of(Value global) {
        return Llvm.integer("LLVMGetLinkage", global.handle());
    }

    static void set(Value global, int linkage) {
        Llvm.call("LLVMSetLinkage", global.handle(), linkage);
    }
}
