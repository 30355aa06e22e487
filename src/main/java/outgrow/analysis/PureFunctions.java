package outgrow.analysis;

import java.util.Set;
import outgrow.llvm.Function;

/** Library functions and intrinsics whose result is all that they do, errno aside. */
final class PureFunctions {
    private static final Set<String> NAMES = Set.of("""
            abs acos acosh asin asinh assume atan atan2 atanh cbrt ceil copysign cos cosh ctlz ctpop cttz erf erfc exp exp2
            expect expm1 fabs fdim floor fma fmax fmin fmod fmuladd fshl fshr hypot labs llabs llround log log10 log1p log2
            lrint lround maxnum minnum nearbyint pow powi remainder rint round sin sinh smax smin sqrt tan tanh trunc umax
            umin""".split("\\s+"));

    private PureFunctions() {}

    static boolean includes(Function function) {
        String name = function.name().replaceFirst("^llvm\\.(\\w+).*", "$1");
        return function.isImported() && (NAMES.contains(name) || NAMES.contains(name.replaceFirst("[fl]$", "")));
    }
}
