package outgrow.llvm;

public enum Attribute {
    BY_VALUE("byval", 0),
    NO_ALIAS("noalias", 0),
    NO_INLINE("noinline", 0),
    ALWAYS_INLINE("alwaysinline", 0),
    DO_NOT_OPTIMISE("optnone", 0),
    UNWIND_TABLE("uwtable", 2),
    NO_MEMORY("memory", 0),
    /** Reads and writes only memory that the module cannot reach. */
    HIDDEN_MEMORY_ONLY("memory", 0b1100),
    COLD("cold", 0),
    NO_UNWIND("nounwind", 0),
    WILL_RETURN("willreturn", 0),
    SPECULATABLE("speculatable", 0);

    static final int OF_FUNCTION = -1;
    static final int OF_RESULT = 0;

    private final String spelling;
    private final long argument;

    Attribute(String spelling, long argument) {
        this.spelling = spelling;
        this.argument = argument;
    }

    int kind() {
        try (Scratch scratch = new Scratch()) {
            return Llvm.integer("LLVMGetEnumAttributeKindForName", scratch.text(spelling), spelling.length());
        }
    }

    long create(Value owner) {
        return Llvm.call("LLVMCreateEnumAttribute", Llvm.call("LLVMGetValueContext", owner.handle()), kind(), argument);
    }
}
