package outgrow.analysis;

import java.util.Set;
import outgrow.llvm.Function;

/** Library functions and intrinsics whose result is all that they do, errno aside. */
final class PureFunctions {
    /** The C standard reserves these, also with f or l after them. */
    private static final Set<String> STANDARD = names("""
            abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor
            fma fmax fmin fmod hypot labs llabs llround log log10 log1p log2 lrint lround nearbyint pow remainder rint
            round sin sinh sqrt tan tanh trunc""");

    private static final Set<String> INTRINSIC_ONLY =
            names("assume ctlz ctpop cttz expect fmuladd fshl fshr maxnum minnum powi smax smin umax umin");

    private PureFunctions() {}

    static boolean includes(Function function) {
        String name = function.name();
        if (name.startsWith("llvm.")) {
            String stem = name.replaceFirst("^llvm\\.(\\w+).*", "$1");
            return STANDARD.contains(stem) || INTRINSIC_ONLY.contains(stem);
        }
        return function.isImported()
                && (STANDARD.contains(name) || STANDARD.contains(name.replaceFirst("[fl]$", "")))
                && !function.signature().isVariadic()
                && function.parameters().stream()
                        .noneMatch(parameter -> parameter.type().isPointer());
    }

    private static Set<String> names(String text) {
        return Set.of(text.split("\\s+"));
    }
}
