package outgrow.machine;

import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import outgrow.machine.Registers.Precision;

/**
 * The loops by which compilers are judged. Each is one text, which is plain C if its operations are those of scalars. A
 * function takes its output, its inputs end to end, and how many rows to do.
 */
enum CompilerKernel {
    MULTIPLY(
            "multiply",
            "for (long k = 0; k < rows * ROW; k += LANES) STORE(out + k, MULTIPLY(LOAD(in + k), LOAD(in + APART + k)));"),
    FMA(
            "FMA",
            "for (long k = 0; k < rows * ROW; k += LANES) STORE(out + k, FMA(LOAD(in + k), LOAD(in + APART + k), LOAD(in + 2 * APART + k)));"),
    STENCIL(
            "stencil",
            "EACH_ROW for (long k = 1; k <= INNER; k += LANES) MEAN(k, COLUMN(k - 1), COLUMN(k), COLUMN(k + 1));"),
    UNROLLED("stencil, unrolled", """
            EACH_ROW for (long k = 1; k <= INNER; k += 2 * LANES) {
                MEAN(k, COLUMN(k - 1), COLUMN(k), COLUMN(k + 1));
                MEAN(k + LANES, COLUMN(k + LANES - 1), COLUMN(k + LANES), COLUMN(k + LANES + 1));
            }"""),
    /** Two vectors have no column in common, so with intrinsics it keeps those of a whole row. */
    REUSING("stencil, reusing", """
            #if LANES == 1
            EACH_ROW for (long k = 1; k <= INNER; k += 2) {
                VECTOR left = COLUMN(k), right = COLUMN(k + 1);
                MEAN(k, COLUMN(k - 1), left, right);
                MEAN(k + 1, left, right, COLUMN(k + 2));
            }
            #else
            EACH_ROW {
                double sums[SIDE];
                for (long k = 0; k < INNER; k += LANES) STORE(sums + k, COLUMN(k));
                STORE(sums + SIDE - LANES, COLUMN(SIDE - LANES));
                for (long k = 1; k <= INNER; k += LANES) MEAN(k, LOAD(sums + k - 1), LOAD(sums + k), LOAD(sums + k + 1));
            }
            #endif""");

    private static final int COUNT = 8192;
    /** Stepping is slow, so it goes through a single row, and the short kernels have rows too. */
    private static final int ROW = COUNT / 4;

    private static final int APART = COUNT + 80;
    private static final int INNER = 64;
    private static final int SIDE = INNER + 2;
    static final int MOST_ELEMENTS = SIDE * SIDE * SIDE;

    private static final String PREAMBLE = """
            enum { ROW = %d, APART = %d, INNER = %d, SIDE = INNER + 2 };
            #define EACH_ROW for (long r = 0, at = SIDE * (SIDE + 1); r < rows; r++, at = SIDE * (SIDE * (1 + r / INNER) + 1 + r %% INNER))
            #define THREE(k) ADD(ADD(LOAD(in + at + (k) - SIDE), LOAD(in + at + (k))), LOAD(in + at + (k) + SIDE))
            #define COLUMN(k) ADD(ADD(THREE((k) - SIDE * SIDE), THREE(k)), THREE((k) + SIDE * SIDE))
            #define MEAN(k, a, b, c) STORE(out + at + (k), MULTIPLY(ADD(ADD(a, b), c), SPLAT(1.0 / 27)))
            """.formatted(ROW, APART, INNER);

    final String label;
    private final String body;

    CompilerKernel(String label, String body) {
        this.label = label;
        this.body = body;
    }

    private boolean isStencil() {
        return this != MULTIPLY && this != FMA;
    }

    List<Precision> precisions() {
        return isStencil() ? List.of(Precision.DOUBLE) : List.of(Precision.values());
    }

    long rows() {
        return isStencil() ? INNER * INNER : COUNT / ROW;
    }

    long elements() {
        return isStencil() ? rows() * INNER : COUNT;
    }

    String function(Precision precision, boolean intrinsics) {
        return name().toLowerCase(Locale.ROOT) + "_" + precision.type + (intrinsics ? "_intrinsics" : "_plain");
    }

    static String source(Registers widest) {
        StringBuilder source = new StringBuilder(PREAMBLE);
        for (CompilerKernel kernel : values()) {
            for (Precision precision : kernel.precisions()) {
                for (Registers registers : List.of(new Registers(widest.family(), 0), widest)) {
                    source.append(registers.operations(precision))
                            .append("void %s(%2$s *restrict out, const %2$s *restrict in, long rows) {\n%3$s\n}\n"
                                    .formatted(
                                            kernel.function(precision, registers.bits() > 0),
                                            precision.type,
                                            kernel.body));
                }
            }
        }
        return source.toString();
    }

    /** Some elements of the output, from its first to its last. */
    IntStream samples() {
        return isStencil()
                ? IntStream.rangeClosed(1, INNER).map(k -> SIDE * (SIDE * k + k) + k)
                : IntStream.rangeClosed(0, 63).map(i -> i * (COUNT - 1) / 63);
    }

    double expected(IntToDoubleFunction in, int index) {
        return switch (this) {
            case MULTIPLY -> in.applyAsDouble(index) * in.applyAsDouble(APART + index);
            case FMA -> MULTIPLY.expected(in, index) + in.applyAsDouble(2 * APART + index);
            default ->
                IntStream.range(0, 27)
                        .mapToDouble(n ->
                                in.applyAsDouble(index + SIDE * (SIDE * (n / 9 - 1) + n / 3 % 3 - 1) + n % 3 - 1))
                        .average()
                        .orElseThrow();
        };
    }
}
