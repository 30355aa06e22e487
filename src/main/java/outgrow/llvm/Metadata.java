package outgrow.llvm;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import outgrow.diagnostics.Place;

/** A node of debug information. The C API has few getters for these, so fields are read by their position. */
record Metadata(long context, long handle) {
    Optional<Metadata> operand(int index) {
        long[] operands = rawOperands();
        return index < operands.length && operands[index] != 0 ? Optional.of(of(operands[index])) : Optional.empty();
    }

    /** Those that are present. */
    List<Metadata> operands() {
        return LongStream.of(rawOperands())
                .filter(operand -> operand != 0)
                .mapToObj(this::of)
                .toList();
    }

    /** An operand that is a string, or else nothing. */
    String text(int index) {
        return operand(index)
                .map(text -> Llvm.counted("LLVMGetMDString", text.asValue()))
                .orElse("");
    }

    /** An operand that is a constant. */
    OptionalLong number(int index) {
        long[] operands = rawOperands();
        return index < operands.length && operands[index] != 0
                ? new Value(operands[index]).asNumber()
                : OptionalLong.empty();
    }

    /** DWARF's. */
    int tag() {
        return Llvm.integer("LLVMGetDINodeTag", handle) & 0xffff;
    }

    /** Of a scope. */
    Optional<Path> file() {
        long file = Llvm.call("LLVMDIScopeGetFile", handle);
        return file == 0
                ? Optional.empty()
                : Optional.of(Path.of(Llvm.counted("LLVMDIFileGetDirectory", file))
                        .resolve(Llvm.counted("LLVMDIFileGetFilename", file))
                        .normalize());
    }

    /** Of a variable. */
    Place declaredAt() {
        long file = Llvm.call("LLVMDIVariableGetFile", handle);
        return new Place(
                file == 0 ? "" : Llvm.counted("LLVMDIFileGetFilename", file),
                Llvm.integer("LLVMDIVariableGetLine", handle),
                0);
    }

    /** As in assembly. It is the only way to some fields. */
    String printed() {
        long characters = Llvm.call("LLVMPrintValueToString", asValue());
        String text = Llvm.textAt(characters);
        Llvm.call("LLVMDisposeMessage", characters);
        return text;
    }

    private Metadata of(long value) {
        return new Metadata(context, Llvm.call("LLVMValueAsMetadata", value));
    }

    private long asValue() {
        return Llvm.call("LLVMMetadataAsValue", context, handle);
    }

    private long[] rawOperands() {
        long value = asValue();
        int count = Llvm.integer("LLVMGetMDNodeNumOperands", value);
        try (Scratch scratch = new Scratch()) {
            long operands = scratch.words(new long[count]);
            Llvm.call("LLVMGetMDNodeOperands", value, operands);
            return LongStream.range(0, count)
                    .map(i -> Llvm.wordAt(operands + i * Long.BYTES))
                    .toArray();
        }
    }
}
