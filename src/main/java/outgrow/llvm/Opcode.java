package outgrow.llvm;

import java.util.Arrays;

/** The instructions that the passes tell apart, with their numbers in the C API. */
public enum Opcode {
    RETURN(1),
    BRANCH(2),
    SWITCH(3),
    INDIRECT_BRANCH(4),
    INVOKE(5),
    UNREACHABLE(7),
    ADD(8),
    SUBTRACT(10),
    MULTIPLY(12),
    DIVIDE_UNSIGNED(14),
    DIVIDE(15),
    REMAINDER_UNSIGNED(17),
    REMAINDER(18),
    SHIFT_LEFT(20),
    SHIFT_RIGHT_UNSIGNED(21),
    SHIFT_RIGHT(22),
    AND(23),
    OR(24),
    XOR(25),
    ALLOCA(26),
    LOAD(27),
    STORE(28),
    ELEMENT_POINTER(29),
    TRUNCATE(30),
    ZERO_EXTEND(31),
    SIGN_EXTEND(32),
    POINTER_TO_INTEGER(39),
    INTEGER_TO_POINTER(40),
    COMPARE(42),
    PHI(44),
    CALL(45),
    SELECT(46),
    VARIADIC_ARGUMENT(49),
    EXTRACT_VALUE(53),
    INSERT_VALUE(54),
    FENCE(55),
    COMPARE_EXCHANGE(56),
    ATOMIC_UPDATE(57),
    RESUME(58),
    BRANCHING_CALL(67),
    FREEZE(68),
    /** Any other instruction, or a value that is not an operation. */
    OTHER(0);

    private static final Opcode[] BY_NUMBER = new Opcode[FREEZE.number + 1];

    static {
        Arrays.fill(BY_NUMBER, OTHER);
        for (Opcode opcode : values()) {
            BY_NUMBER[opcode.number] = opcode;
        }
    }

    final int number;

    Opcode(int number) {
        this.number = number;
    }

    static Opcode of(int number) {
        return number < BY_NUMBER.length ? BY_NUMBER[number] : OTHER;
    }
}
