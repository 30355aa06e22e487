package outgrow.explain;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.analysis.SourceNames;
import outgrow.diagnostics.Place;
import outgrow.distribute.SerialCode;
import outgrow.llvm.DebugInfo;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Value;

/** A module as its source shows it. It is out of date once a pass has changed the module. */
record Unit(IrModule module, Program program, DebugInfo debug, SourceNames names, List<Binding> allocatables) {
    private static final Pattern SYSTEM_HEADER =
            Pattern.compile("/usr/(include|lib)/.*|.*/(include/c\\+\\+|lib/clang|sysroot)/.*");

    /** For a module that nothing has changed yet. */
    static Unit of(IrModule module, boolean fortran) {
        return of(module, fortran, fortran ? SourceNames.allocatablesIn(module) : List.of());
    }

    private static Unit of(IrModule module, boolean fortran, List<Binding> allocatables) {
        Program program = new Program(module);
        return new Unit(
                module, program, new DebugInfo(module), new SourceNames(program, fortran, allocatables), allocatables);
    }

    /** Forgets what a pass may have changed. */
    Unit afresh() {
        return of(module, isFortran(), allocatables);
    }

    boolean isFortran() {
        return names.isFortran();
    }

    boolean isUsersCode(Function function) {
        return function.hasBody() && debug.fileOf(function).isPresent() && !isFromSystemHeader(function);
    }

    boolean isFromSystemHeader(Function function) {
        return debug.fileOf(function)
                .map(Path::toString)
                .filter(SYSTEM_HEADER.asMatchPredicate())
                .isPresent();
    }

    /** Empty unless the instruction has a line in the user's code. */
    Optional<Place> placeOf(Value instruction) {
        return DebugInfo.placeOf(instruction)
                .filter(place -> !SYSTEM_HEADER.matcher(place.file()).matches());
    }

    int lastLineOf(Loop loop, Place first) {
        return loop.instructions().stream()
                .flatMap(instruction -> DebugInfo.placeOf(instruction).stream())
                .filter(place -> place.file().equals(first.file()))
                .mapToInt(Place::line)
                .reduce(first.line(), Math::max);
    }

    /** A parallel region goes by the name of the function that it is written in. */
    String nameOf(Function function) {
        boolean outlined = function.name().contains(".omp_") || SerialCode.isRegionBody(function);
        Optional<Function> parent = function.value().users().stream()
                .filter(user -> outlined && user.isInstruction())
                .map(user -> user.block().function())
                .filter(user -> !user.equals(function))
                .findFirst();
        return parent.map(this::nameOf)
                .or(() -> debug.nameOf(function))
                .orElseGet(() -> Symbols.plain(function.name()));
    }
}
