package outgrow.typecheck;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Tells an array from a block that holds more than its pointer says: a header and its data, or row pointers and their rows. */
final class Sizes {
    private final Set<Long> indexedRecords;

    Sizes(IrModule module) {
        this.indexedRecords = module.functions().stream()
                .flatMap(function -> function.instructions().stream())
                .filter(each -> each.opcode() == Opcode.ELEMENT_POINTER
                        && each.operandCount() == 2
                        && each.indexedType().isStruct())
                .filter(each -> each.operand(1).asNumber().orElse(Long.MAX_VALUE) > 1)
                .map(each -> module.sizeOf(each.indexedType()))
                .collect(Collectors.toSet());
    }

    /** The block's size is the product of the factors. */
    boolean mayBeMixed(List<Value> factors, Layout layout) {
        if (layout.isPointer()) {
            return true;
        }
        if (factors.stream().anyMatch(factor -> factor.asNumber().orElse(0) == layout.bytes())) {
            return false;
        }
        // The compiler has folded a constant size, so only the program's use of the type shows an array.
        if (factors.stream().allMatch(factor -> factor.asNumber().isPresent())) {
            long bytes = factors.stream()
                    .mapToLong(factor -> factor.asNumber().orElseThrow())
                    .reduce(1, (a, b) -> a * b);
            return (factors.size() == 1 && bytes % layout.bytes() != 0)
                    || (layout.isRecord() && !indexedRecords.contains(layout.bytes()));
        }
        return factors.stream().anyMatch(factor -> isMixed(factor, layout));
    }

    /** Padding an array of numbers by a constant does not count. */
    private static boolean isMixed(Value size, Layout layout) {
        return switch (size.opcode()) {
            case ADD ->
                layout.isRecord()
                        || !isMultiple(size.operand(0), layout)
                        || !(isMultiple(size.operand(1), layout)
                                || size.operand(1).isConstant());
            case MULTIPLY ->
                !isMultiple(size, layout)
                        && size.operands().stream()
                                .anyMatch(factor -> factor.asNumber().orElse(0) > layout.bytes()
                                        && (layout.isRecord()
                                                || factor.asNumber().orElseThrow() % layout.bytes() != 0));
            case SIGN_EXTEND, ZERO_EXTEND, TRUNCATE -> isMixed(size.operand(0), layout);
            case LOAD ->
                size.operand(0).opcode() == Opcode.ALLOCA
                        && size.operand(0).users().stream()
                                .anyMatch(store -> store.opcode() == Opcode.STORE
                                        && store.operand(0).opcode() == Opcode.ADD
                                        && isMixed(store.operand(0), layout));
            default -> false;
        };
    }

    /** Whether it is some number times the element's own size. */
    private static boolean isMultiple(Value size, Layout layout) {
        return size.opcode() == Opcode.MULTIPLY
                && size.operands().stream()
                        .anyMatch(
                                factor -> factor.asNumber().orElse(0) == layout.bytes() || isMultiple(factor, layout));
    }
}
