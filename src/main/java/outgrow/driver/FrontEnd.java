package outgrow.driver;

import java.io.IOException;
import java.util.List;

/** What differs between clang and flang. */
sealed interface FrontEnd permits ClangFrontEnd, FlangFrontEnd {
    /** The compiler, ready to be given flags that are meant for other steps too. */
    Command command();

    /** The user's flags for every step, as this compiler understands them. */
    List<String> translate(List<String> flags);

    /** Makes it write IR that no LLVM pass has touched, but that is prepared for the optimisation level. */
    List<String> unoptimisedIrFlags();

    /** Makes it describe every type that the source uses. */
    List<String> fullDebugFlags();

    /** What lets this source find netCDF's declarations, and Outgrow's Fortran module. */
    List<String> includeFlags(CompilerArguments.Argument source) throws IOException;
}
