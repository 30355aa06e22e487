package outgrow.machine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A line of a disassembly for x86-64, in AT&T's notation, or for AArch64. */
record Instruction(long address, String mnemonic, String operands) {
    private static final Pattern LINE = Pattern.compile("\\s*(\\p{XDigit}+):\\s+(\\S+)\\s*([^#<]*(?:#-?\\w[^#<]*)*).*");
    private static final Pattern LABEL = Pattern.compile("\\p{XDigit}+ <(.+)>:");
    private static final Pattern X86_SCALAR = Pattern.compile("(?!vbroadcast).*s[sd][lq]?|v?mov[dq]|vcvt.*si[lq]?");
    private static final Pattern ARM_VECTOR = Pattern.compile("\\b(v\\d+\\.\\d+[bhsd]|q\\d+)\\b");
    private static final Pattern SVE_VECTOR = Pattern.compile("\\bz\\d+\\b");
    private static final Pattern ARITHMETIC =
            Pattern.compile("v?(add|mul|fn?m(add|sub)\\d*)[ps][sd]|f(add|mul|mla|madd?)");

    /** By function. */
    static Map<String, List<Instruction>> parse(String listing) {
        Map<String, List<Instruction>> functions = new HashMap<>();
        List<Instruction> current = new ArrayList<>();
        for (String text : listing.lines().toList()) {
            Matcher label = LABEL.matcher(text);
            Matcher line = LINE.matcher(text);
            if (label.matches()) {
                current = functions.computeIfAbsent(label.group(1), _ -> new ArrayList<>());
            } else if (line.matches()) {
                current.add(new Instruction(Long.parseLong(line.group(1), 16), line.group(2), line.group(3)));
            }
        }
        return functions;
    }

    /** Zero unless it works on a vector. */
    int vectorBits(int sveBits) {
        if (operands.contains("mm")) {
            return X86_SCALAR.matcher(mnemonic).matches()
                    ? 0
                    : operands.contains("%zmm") ? 512 : operands.contains("%ymm") ? 256 : 128;
        }
        return SVE_VECTOR.matcher(operands).find()
                ? sveBits
                : ARM_VECTOR.matcher(operands).find() ? 128 : 0;
    }

    boolean isArithmetic() {
        return ARITHMETIC.matcher(mnemonic).matches();
    }

    /** The vector share of all instructions, and the width at which most of the arithmetic is done. */
    record Mix(double vectorShare, int registerBits) {
        static Mix of(List<Instruction> code, ToLongFunction<Instruction> runs, int sveBits) {
            double all = code.stream().mapToLong(runs).sum();
            long vectors = code.stream()
                    .filter(each -> each.vectorBits(sveBits) > 0)
                    .mapToLong(runs)
                    .sum();
            Map<Integer, Long> work = code.stream()
                    .filter(Instruction::isArithmetic)
                    .collect(Collectors.groupingBy(
                            each -> each.vectorBits(sveBits),
                            Collectors.summingLong(
                                    each -> runs.applyAsLong(each) * Math.max(each.vectorBits(sveBits), Double.SIZE))));
            return new Mix(
                    vectors / Math.max(all, 1),
                    work.entrySet().stream()
                            .max(Map.Entry.comparingByValue())
                            .map(Map.Entry::getKey)
                            .orElse(0));
        }
    }
}
