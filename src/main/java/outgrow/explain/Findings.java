package outgrow.explain;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import outgrow.diagnostics.Place;
import outgrow.distribute.Distributor;
import outgrow.distribute.SerialCode;
import outgrow.driver.Compilation;
import outgrow.driver.Language;
import outgrow.llvm.IrModule;

/** What one file shows, with nothing left that refers to its module. Loops are listed by their functions' keys. */
record Findings(
        boolean distributed,
        CallGraph calls,
        List<Explanation.Allocation> allocations,
        Map<String, List<Explanation.Loop>> parallelLoops,
        Map<String, List<SerialLoop>> serialLoops,
        List<Occasion> occasions) {
    /** A place that may deserve a remark. */
    record Occasion(Place place, String function, String key, Repetition repetition, Remarks.Wording wording) {}

    /** Runs the real passes on the lowered file, and listens. */
    static Findings of(Compilation compilation, Path lowered) throws IOException {
        boolean fortran = compilation.sourceLanguage() == Language.FORTRAN;
        boolean distributed = compilation.distributes();
        String key = lowered.toString();
        Findings findings;
        // Looking for allocations changes every function, so the passes get a copy of their own.
        try (IrModule module = IrModule.read(lowered)) {
            findings = new Findings(
                    distributed,
                    CallGraph.of(module, key),
                    Allocations.in(Unit.of(module, fortran), distributed ? SerialCode.of(module) : List.of()),
                    new LinkedHashMap<>(),
                    new LinkedHashMap<>(),
                    new ArrayList<>());
        }
        try (IrModule module = IrModule.read(lowered)) {
            Listener listener = new Listener(module, fortran, key, findings);
            if (distributed) {
                Distributor.distribute(module, compilation.options(), listener);
            } else {
                listener.serialCode(SerialCode.of(module));
            }
        }
        return findings;
    }
}
