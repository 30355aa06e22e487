package outgrow.llvm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.diagnostics.Place;

/** One translation unit, with a context of its own. Its values die with it. For one thread. */
public final class IrModule implements AutoCloseable {
    private static final int RETURN_STATUS = 2;
    private static final int INITIAL_EXEC = 3;

    final long context;
    final long builder;
    final long handle;
    private final long layout;
    private final Set<Function> promoted = new HashSet<>();

    private IrModule(long context, long handle) {
        this.context = context;
        this.handle = handle;
        this.layout = Llvm.call("LLVMGetModuleDataLayout", handle);
        this.builder = Llvm.call("LLVMCreateBuilderInContext", context);
    }

    public static IrModule read(Path file) throws IOException {
        try (Scratch scratch = new Scratch()) {
            long context = Llvm.call("LLVMContextCreate");
            long result = scratch.words(0);
            long message = scratch.words(0);
            if (Llvm.test("LLVMCreateMemoryBufferWithContentsOfFile", scratch.text(file.toString()), result, message)
                    || Llvm.test("LLVMParseIRInContext", context, Llvm.wordAt(result), result, message)) {
                Llvm.call("LLVMContextDispose", context);
                throw new IOException(file + ": " + Llvm.textAt(Llvm.wordAt(message)));
            }
            return new IrModule(context, Llvm.wordAt(result));
        }
    }

    /** Refuses to write a module that a pass has broken. */
    public void write(Path file) throws IOException {
        try (Scratch scratch = new Scratch()) {
            long message = scratch.words(0);
            if (Llvm.test("LLVMVerifyModule", handle, RETURN_STATUS, message)) {
                throw new IllegalStateException("invalid IR: " + Llvm.textAt(Llvm.wordAt(message)));
            }
            if (Llvm.test("LLVMWriteBitcodeToFile", handle, scratch.text(file.toString()))) {
                throw new IOException("cannot write " + file);
            }
        }
    }

    /** The place of an instruction, or at least the file. */
    public Place placeOf(Value value) {
        return (value.isInstruction() ? value.place() : Optional.<Place>empty())
                .orElseGet(() -> new Place(Llvm.counted("LLVMGetSourceFileName", handle), 0, 0));
    }

    public List<Function> functions() {
        return Llvm.chain(
                Llvm.call("LLVMGetFirstFunction", handle),
                "LLVMGetNextFunction",
                item -> new Function(new Value(item)));
    }

    public List<Variable> variables() {
        return Llvm.chain(
                Llvm.call("LLVMGetFirstGlobal", handle), "LLVMGetNextGlobal", item -> new Variable(new Value(item)));
    }

    public Optional<Function> function(String name) {
        try (Scratch scratch = new Scratch()) {
            long found = Llvm.call("LLVMGetNamedFunction", handle, scratch.text(name));
            return found == 0 ? Optional.empty() : Optional.of(new Function(new Value(found)));
        }
    }

    public Optional<Variable> variable(String name) {
        try (Scratch scratch = new Scratch()) {
            long found = Llvm.call("LLVMGetNamedGlobal", handle, scratch.text(name));
            return found == 0 ? Optional.empty() : Optional.of(new Variable(new Value(found)));
        }
    }

    public List<Value> callsOf(String name) {
        return function(name).map(Function::calls).orElse(List.of());
    }

    public Function declare(String name, Type signature) {
        return function(name).orElseGet(() -> add(name, signature));
    }

    /** A new local function with an empty entry block. LLVM makes the name unique. */
    public Function define(String name, Type signature) {
        Function function = add(name, signature).with(Attribute.UNWIND_TABLE);
        Linkage.set(function.value(), Linkage.INTERNAL);
        function.addBlock();
        return function;
    }

    /** A thread-local variable of the executable's, which even a shared library reaches without a call. */
    public Variable declareThreadLocal(String name, Type type) {
        try (Scratch scratch = new Scratch()) {
            long address = Llvm.call("LLVMAddGlobal", handle, type.handle(), scratch.text(name));
            Llvm.call("LLVMSetThreadLocalMode", address, INITIAL_EXEC);
            return new Variable(new Value(address));
        }
    }

    /** A new local variable that starts as zeros. */
    public Variable defineVariable(String name, Type type) {
        try (Scratch scratch = new Scratch()) {
            Value address = new Value(Llvm.call("LLVMAddGlobal", handle, type.handle(), scratch.text(name)));
            Llvm.call("LLVMSetInitializer", address.handle(), type.zero().handle());
            Linkage.set(address, Linkage.INTERNAL);
            return new Variable(address);
        }
    }

    /**
     * Turns a function's local variables into SSA values, unless that has been done. It is also the first thing that
     * the optimiser does, so the final code is no worse for it.
     */
    public void promoteLocals(Function function) {
        if (!promoted.add(function)) {
            return;
        }
        run("LLVMRunPassesOnFunction", function.value().handle(), "sroa<preserve-cfg>");
        Descriptors.dissolve(function);
    }

    /** Puts the bodies of the functions that ask for it in place of their calls. Locals must then be promoted again. */
    public void inlineMarked() {
        run("LLVMRunPasses", handle, "always-inline");
        promoted.clear();
    }

    private static void run(String runner, long subject, String passes) {
        try (Scratch scratch = new Scratch()) {
            long options = Llvm.call("LLVMCreatePassBuilderOptions");
            long error = Llvm.call(runner, subject, scratch.text(passes), 0, options);
            Llvm.call("LLVMDisposePassBuilderOptions", options);
            if (error != 0) {
                throw new IllegalStateException(Llvm.textAt(Llvm.call("LLVMGetErrorMessage", error)));
            }
        }
    }

    public Type nothing() {
        return new Type(Llvm.call("LLVMVoidTypeInContext", context));
    }

    public Type integer(int bits) {
        return new Type(Llvm.call("LLVMIntTypeInContext", context, bits));
    }

    public Type word() {
        return integer(Long.SIZE);
    }

    public Type pointer() {
        return new Type(Llvm.call("LLVMPointerTypeInContext", context, 0));
    }

    public Type struct(List<Type> fields) {
        try (Scratch scratch = new Scratch()) {
            return new Type(Llvm.call("LLVMStructTypeInContext", context, scratch.types(fields), fields.size(), 0));
        }
    }

    /** In bytes, padding included. */
    public long sizeOf(Type type) {
        return Llvm.call("LLVMABISizeOfType", layout, type.handle());
    }

    public long offsetOf(Type struct, int field) {
        return Llvm.call("LLVMOffsetOfElement", layout, struct.handle(), field);
    }

    private Function add(String name, Type signature) {
        try (Scratch scratch = new Scratch()) {
            return new Function(
                    new Value(Llvm.call("LLVMAddFunction", handle, scratch.text(name), signature.handle())));
        }
    }

    @Override
    public void close() {
        Llvm.call("LLVMDisposeBuilder", builder);
        Llvm.call("LLVMContextDispose", context);
    }
}
