package outgrow.llvm;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.LongStream;
import outgrow.diagnostics.Place;

/** What a module that was compiled with {@code -g} says about its source. */
public final class DebugInfo {
    /**
     * Ties a value to a variable of the source. If {@code isAddress}, the variable lies {@code offset} bytes after the
     * value. Otherwise the variable holds the value at that offset, from {@code block} on.
     */
    public record Binding(
            Value value,
            String name,
            Optional<SourceType> type,
            boolean isAddress,
            long offset,
            Optional<Block> block,
            Place place) {}

    // Positions among the operands of a variable, and of a function.
    private static final int VARIABLE_NAME = 1;
    private static final int VARIABLE_TYPE = 3;
    private static final int FUNCTION_NAME = 2;
    private static final int FUNCTION_TYPE = 4;

    private static final int DECLARE = 1;
    private static final int VALUE = 2;
    private static final int DEBUG_ATTACHMENT = 0;

    private static final long PLUS_CONSTANT = 0x23;
    private static final long FRAGMENT = 0x1000;
    private static final long MOST_FRAGMENTS = 32;

    private final IrModule module;
    private final Map<List<Long>, Long> expressions = new HashMap<>();

    public DebugInfo(IrModule module) {
        this.module = module;
    }

    /** An instruction's own place, with an absolute path. */
    public static Optional<Place> placeOf(Value instruction) {
        return instruction
                .ownPlace(Llvm.integer("LLVMGetDebugLocColumn", instruction.handle()))
                .map(place -> new Place(
                        Path.of(Llvm.counted("LLVMGetDebugLocDirectory", instruction.handle()))
                                .resolve(place.file())
                                .normalize()
                                .toString(),
                        place.line(),
                        place.column()));
    }

    /** Where it is declared. */
    public static Optional<Place> placeOf(Function function) {
        return function.value().ownPlace(0);
    }

    /** Gives an instruction the place of another. */
    public static void copyPlace(Value from, Value to) {
        Llvm.call("LLVMInstructionSetDebugLoc", to.handle(), Llvm.call("LLVMInstructionGetDebugLoc", from.handle()));
    }

    public Optional<String> nameOf(Function function) {
        return subprogramOf(function).map(node -> node.text(FUNCTION_NAME)).filter(name -> !name.isEmpty());
    }

    public Optional<Path> fileOf(Function function) {
        return subprogramOf(function).flatMap(Metadata::file);
    }

    /** Empty if it returns nothing, or if the module does not say. */
    public Optional<SourceType> resultOf(Function function) {
        return subprogramOf(function)
                .flatMap(node -> node.operand(FUNCTION_TYPE))
                .flatMap(SourceType::resultOf);
    }

    /** The element type of the {@code new} expression that makes this call. */
    public Optional<SourceType> createdBy(Value call) {
        try (Scratch scratch = new Scratch()) {
            String name = "heapallocsite";
            int kind = Llvm.integer("LLVMGetMDKindIDInContext", module.context, scratch.text(name), name.length());
            long found = Llvm.call("LLVMGetMetadata", call.handle(), kind);
            return found == 0 ? Optional.empty() : SourceType.of(node(Llvm.call("LLVMValueAsMetadata", found)));
        }
    }

    /** In the order of the code. */
    public List<Binding> bindingsIn(Function function) {
        List<Binding> bindings = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Value instruction : block.instructions()) {
                long first = Llvm.call("LLVMGetFirstDbgRecord", instruction.handle());
                for (long record : Llvm.chain(first, "LLVMGetNextDbgRecord", Long::valueOf)) {
                    bindingOf(record, block).ifPresent(bindings::add);
                }
            }
        }
        return bindings;
    }

    /** A common block has one for each member. */
    public List<Binding> bindingsOf(Variable global) {
        List<Long> pending = attachmentsOf(global);
        List<Binding> bindings = new ArrayList<>();
        // Each member starts where another ends, give or take its alignment.
        for (TreeSet<Long> starts = new TreeSet<>(List.of(0L)); !starts.isEmpty() && !pending.isEmpty(); ) {
            long offset = starts.removeFirst();
            long wanted = offset == 0 ? expression() : expression(PLUS_CONSTANT, offset);
            for (long attachment : List.copyOf(pending)) {
                if (Llvm.call("LLVMDIGlobalVariableExpressionGetExpression", attachment) == wanted) {
                    pending.remove(Long.valueOf(attachment));
                    Metadata variable = node(Llvm.call("LLVMDIGlobalVariableExpressionGetVariable", attachment));
                    Optional<SourceType> type = typeOf(variable);
                    bindings.add(new Binding(
                            global.address(),
                            variable.text(VARIABLE_NAME),
                            type,
                            true,
                            offset,
                            Optional.empty(),
                            variable.declaredAt()));
                    long end = offset + type.map(SourceType::bytes).orElse(0L);
                    LongStream.of(1, 2, 4, 8, 16).forEach(unit -> starts.add(Math.ceilDiv(end, unit) * unit));
                }
            }
        }
        // With a member missing, the one before it would lend it its name.
        return pending.isEmpty() ? bindings : List.of();
    }

    private static List<Long> attachmentsOf(Variable global) {
        List<Long> attachments = new ArrayList<>();
        try (Scratch scratch = new Scratch()) {
            long count = scratch.words(0);
            long entries =
                    Llvm.call("LLVMGlobalCopyAllMetadata", global.address().handle(), count);
            for (int i = 0; i < Llvm.wordAt(count); i++) {
                if (Llvm.integer("LLVMValueMetadataEntriesGetKind", entries, i) == DEBUG_ATTACHMENT) {
                    attachments.add(Llvm.call("LLVMValueMetadataEntriesGetMetadata", entries, i));
                }
            }
            Llvm.call("LLVMDisposeValueMetadataEntries", entries);
        }
        return attachments;
    }

    private Optional<Binding> bindingOf(long record, Block block) {
        int kind = Llvm.integer("LLVMDbgRecordGetKind", record);
        long value = kind == DECLARE || kind == VALUE ? Llvm.call("LLVMDbgVariableRecordGetValue", record, 0) : 0;
        if (value == 0 || new Value(value).isConstant()) {
            return Optional.empty();
        }
        Metadata variable = node(Llvm.call("LLVMDbgVariableRecordGetVariable", record));
        long expression = Llvm.call("LLVMDbgVariableRecordGetExpression", record);
        OptionalLong offset = expression == expression()
                ? OptionalLong.of(0)
                : LongStream.range(0, kind == VALUE ? MOST_FRAGMENTS : 0)
                        .filter(word -> expression == expression(FRAGMENT, word * Long.SIZE, Long.SIZE))
                        .map(word -> word * Long.BYTES)
                        .findFirst();
        String name = variable.text(VARIABLE_NAME);
        // The front ends' own variables have no name, or one that no source could have.
        return offset.isEmpty() || name.isEmpty() || name.contains(".") || name.startsWith("__")
                ? Optional.empty()
                : Optional.of(new Binding(
                        new Value(value),
                        name,
                        typeOf(variable),
                        kind == DECLARE,
                        offset.getAsLong(),
                        Optional.of(block),
                        variable.declaredAt()));
    }

    private static Optional<SourceType> typeOf(Metadata variable) {
        return variable.operand(VARIABLE_TYPE).flatMap(SourceType::of);
    }

    /** The C API cannot read an expression. But equal ones are the same node, so a guess can be checked. */
    private long expression(long... operations) {
        return expressions.computeIfAbsent(LongStream.of(operations).boxed().toList(), _ -> {
            long builder = Llvm.call("LLVMCreateDIBuilder", module.handle);
            try (Scratch scratch = new Scratch()) {
                return Llvm.call(
                        "LLVMDIBuilderCreateExpression", builder, scratch.words(operations), operations.length);
            } finally {
                Llvm.call("LLVMDisposeDIBuilder", builder);
            }
        });
    }

    private Optional<Metadata> subprogramOf(Function function) {
        long found = Llvm.call("LLVMGetSubprogram", function.value().handle());
        return found == 0 ? Optional.empty() : Optional.of(node(found));
    }

    private Metadata node(long handle) {
        return new Metadata(module.context, handle);
    }
}
