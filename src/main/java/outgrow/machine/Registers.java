package outgrow.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One width of floating-point registers on one kind of processor, and the C that uses it. {@code bits} is zero for scalars.
 */
record Registers(Family family, int bits) {
    enum Family {
        X86,
        NEON,
        SVE,
        PORTABLE
    }

    enum Precision {
        SINGLE("float", 32),
        DOUBLE("double", 64);

        final String type;
        final int bits;

        Precision(String type, int bits) {
            this.type = type;
            this.bits = bits;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** From scalar to widest. {@code sveBits} counts only if the features have SVE. */
    static List<Registers> of(Set<String> features, int sveBits) {
        if (features.contains("fma") && features.contains("avx")) {
            return IntStream.of(0, 128, 256, 512)
                    .filter(bits -> bits < 512 || features.contains("avx512f"))
                    .mapToObj(bits -> new Registers(Family.X86, bits))
                    .toList();
        }
        Family family = features.contains("asimd") ? Family.NEON : Family.PORTABLE;
        List<Registers> all = new ArrayList<>(List.of(new Registers(family, 0), new Registers(family, 128)));
        if (features.contains("sve") && sveBits > 128) {
            all.add(new Registers(Family.SVE, sveBits));
        }
        return List.copyOf(all);
    }

    String name() {
        return bits == 0 ? "scalar" : bits + " bits";
    }

    int lanes(Precision precision) {
        return Math.max(bits / precision.bits, 1);
    }

    /** Enough to fill the pipelines, and few enough to stay in registers. */
    int accumulators() {
        return family == Family.NEON || family == Family.SVE || bits == 512 ? 24 : 12;
    }

    /** Of one FMA, for LLVM's model of the processor. Empty if none is known. */
    Optional<String> instruction(Precision precision, int target) {
        boolean single = precision == Precision.SINGLE;
        String letter = single ? "s" : "d";
        return Optional.of(
                        switch (family) {
                            case X86 ->
                                "vfmadd231" + (bits == 0 ? "s" : "p") + letter
                                        + " %R14, %R15, %RT"
                                                .replace("R", bits == 512 ? "zmm" : bits == 256 ? "ymm" : "xmm");
                            case NEON ->
                                bits == 0
                                        ? "fmadd RT, R30, R31, RT".replace("R", letter)
                                        : "fmla vT.L, v30.L, v31.L".replace("L", lanes(precision) + letter);
                            case SVE -> "fmla zT.L, p0/m, z30.L, z31.L".replace("L", letter);
                            case PORTABLE -> "";
                        })
                .filter(text -> !text.isEmpty())
                .map(text -> text.replace("T", Integer.toString(target)));
    }

    /** Defines the type VECTOR, the number LANES, and LOAD, STORE, SPLAT, ADD, MULTIPLY and FMA, with intrinsics. */
    String operations(Precision precision) {
        boolean single = precision == Precision.SINGLE;
        String text = bits == 0
                ? operations("", "TYPE", "*(p)", "*(p) = (a)", "(a)", "(a) + (b)", "(a) * (b)", "(a) * (b) + (c)")
                : switch (family) {
                    case X86 ->
                        operations(
                                        "#include <immintrin.h>",
                                        "__m" + bits + (single ? "" : "d"),
                                        "@loadu#(p)",
                                        "@storeu#(p, a)",
                                        "@set1#(a)",
                                        "@add#(a, b)",
                                        "@mul#(a, b)",
                                        "@fmadd#(a, b, c)")
                                .replace("@", bits == 128 ? "_mm_" : "_mm" + bits + "_")
                                .replace("#(", single ? "_ps(" : "_pd(");
                    case NEON ->
                        operations(
                                        "#include <arm_neon.h>",
                                        single ? "float32x4_t" : "float64x2_t",
                                        "vld1q#(p)",
                                        "vst1q#(p, a)",
                                        "vdupq_n#(a)",
                                        "vaddq#(a, b)",
                                        "vmulq#(a, b)",
                                        "vfmaq#(c, a, b)")
                                .replace("#(", "_f" + precision.bits + "(");
                    case SVE ->
                        operations(
                                        "#include <arm_sve.h>",
                                        "svfloat" + precision.bits + "_t",
                                        "svld1(@, p)",
                                        "svst1(@, p, a)",
                                        "svdup_f" + precision.bits + "(a)",
                                        "svadd_x(@, a, b)",
                                        "svmul_x(@, a, b)",
                                        "svmla_x(@, c, a, b)")
                                .replace("@", "svptrue_b8()");
                    case PORTABLE ->
                        operations(
                                "typedef TYPE TYPE_vector __attribute__((vector_size(16), aligned(4), may_alias));",
                                "TYPE_vector",
                                "*(const VECTOR *)(p)",
                                "*(VECTOR *)(p) = (a)",
                                "(VECTOR){0} + (TYPE)(a)",
                                "(a) + (b)",
                                "(a) * (b)",
                                "(a) * (b) + (c)");
                };
        return text.replace("TYPE", precision.type) + "#undef LANES\n#define LANES " + lanes(precision) + "\n";
    }

    private static String operations(String preamble, String type, String... bodies) {
        List<String> heads =
                List.of("LOAD(p)", "STORE(p, a)", "SPLAT(a)", "ADD(a, b)", "MULTIPLY(a, b)", "FMA(a, b, c)");
        return preamble + "\n#undef VECTOR\n#define VECTOR " + type + "\n"
                + IntStream.range(0, heads.size())
                        .mapToObj(i -> "#undef " + heads.get(i).split("\\(", 2)[0] + "\n#define " + heads.get(i) + " ("
                                + bodies[i] + ")\n")
                        .collect(Collectors.joining());
    }

    /** A statement that the compiler cannot see through, and that keeps a variable in such a register. */
    String pinInRegister(String variable) {
        return family == Family.PORTABLE
                ? ""
                : "__asm__ volatile(\"\" : \"+" + (family == Family.X86 ? "v" : "w") + "\"(" + variable + "));";
    }
}
