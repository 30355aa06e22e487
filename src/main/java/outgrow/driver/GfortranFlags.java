package outgrow.driver;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** Makefiles are written for gfortran. flang understands many of its flags; these are the common others. */
final class GfortranFlags {
    /** They ask for what flang does anyway, or only tune warnings and optimisation. */
    private static final Pattern NEEDLESS = Pattern.compile(String.join(
            "|",
            "-ffree-line-length-.*",
            "-fallow-(argument-mismatch|invalid-boz)",
            "-f(no-)?(backtrace|range-check|frontend-optimize|tree-vectorize|protect-parens|sign-zero)",
            "-f(recursive|cray-pointer|dollar-ok|dec|automatic|unroll-all-loops|expensive-optimizations|realloc-lhs)",
            "-f(max-errors|max-stack-var-size|fpe-summary|diagnostics-color|message-length)=.*",
            "-std=(gnu|legacy|f95|f2003|f2008)",
            "-W(?![lpa],|error$).*",
            "-pipe|-fno-second-underscore",
            "-ggdb\\d?"));

    /** They do something that the user may count on, so their loss is mentioned. */
    private static final Pattern LOST = Pattern.compile("-f(check=.*|bounds-check|check-array-temporaries|init-.*)");

    private static final String TRAPS = "-ffpe-trap=";

    /** The bits of fenv.h on x86-64. */
    private static final Map<String, Integer> EXCEPTIONS = Map.of(
            "invalid", 0x01, "denormal", 0x02, "zero", 0x04, "overflow", 0x08, "underflow", 0x10, "inexact", 0x20);

    private GfortranFlags() {}

    static List<String> forFlang(List<String> flags) {
        return flags.stream()
                .filter(flag ->
                        !NEEDLESS.matcher(flag).matches() && !LOST.matcher(flag).matches() && !flag.startsWith(TRAPS))
                .map(flag -> flag.equals("-Og") || flag.equals("-Os") ? "-O1" : flag)
                .toList();
    }

    static List<String> lostAmong(List<String> flags) {
        return flags.stream()
                .filter(LOST.asMatchPredicate())
                .filter(flag -> !flag.equals("-finit-global-zero"))
                .toList();
    }

    /** The floating-point exceptions that are to stop the program. */
    static int trapsAmong(List<String> flags) {
        return flags.stream()
                .filter(flag -> flag.startsWith(TRAPS))
                .flatMap(flag -> Stream.of(flag.substring(TRAPS.length()).split(",")))
                .filter(name -> !name.isEmpty() && !name.equals("none"))
                .mapToInt(GfortranFlags::exceptionNamed)
                .reduce(0, (a, b) -> a | b);
    }

    private static int exceptionNamed(String name) {
        Integer bit = EXCEPTIONS.get(name);
        if (bit == null) {
            throw Failure.misuse(
                    TRAPS + name + " names no exception",
                    "Use invalid, zero, overflow, underflow, inexact or denormal.");
        }
        return bit;
    }
}
