package outgrow.profile;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import outgrow.driver.Environment;
import outgrow.driver.Tools;
import outgrow.explain.Explainer;
import outgrow.explain.Explanation;
import outgrow.machine.Machine;
import outgrow.machine.Survey;
import outgrow.profile.model.Efficiency;
import outgrow.profile.model.Network;
import outgrow.profile.trace.Image;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Trace;
import outgrow.report.Figures;

/** Makes the report of a study's traces. The last run gives all but the table of efficiencies. */
public record Reporter(Environment environment, boolean weak, Optional<Machine> machine, List<Placement> placements) {
    /** Something more to do with the last run's trace. */
    public interface Export {
        void write(Trace trace, Lines lines) throws IOException;
    }

    private static final double GOOD_EFFICIENCY = 0.9;
    private static final double NOTABLE_SHARE = 0.05;

    public Report report(List<Path> traces, Export export) throws IOException {
        try (Lines lines = new Lines(new Tools(environment))) {
            Optional<Network> network = machine.flatMap(Network::of);
            Set<String> warnings = new LinkedHashSet<>();
            List<Report.Run> runs = new ArrayList<>();
            Efficiency.Run baseline = null;
            for (int number = 0; ; number++) {
                boolean isLast = number == traces.size() - 1;
                try (Trace trace = Trace.open(traces.get(number))) {
                    Analysis analysis = Analysis.of(
                            trace,
                            programOf(isLast ? lines.usersImages(trace.ranks().getFirst()) : List.of()),
                            lines);
                    Efficiency.Run run = analysis.run();
                    baseline = baseline == null ? run : baseline;
                    runs.add(new Report.Run(
                            trace.rankCount(),
                            run.threads(),
                            run.elapsed(),
                            run.ideal(),
                            network.map(known -> Replay.predict(trace, known) / 1e9),
                            analysis.usage().serialElapsed / 1e9 / run.elapsed(),
                            Efficiency.of(run, baseline, weak)));
                    warnings.addAll(warningsOf(analysis));
                    if (isLast) {
                        export.write(trace, lines);
                        warnings.addAll(lines.warnings());
                        return reportOf(analysis, studyOf(runs, network), List.copyOf(warnings));
                    }
                }
            }
        }
    }

    private Program programOf(List<Image> images) throws IOException {
        List<Explanation> parts = new ArrayList<>();
        for (Image image : images) {
            Explanation part = Explainer.ofProgram(environment, image.file());
            // A library that others have built is no cause for a warning.
            if (parts.isEmpty() || !part.sources().isEmpty()) {
                parts.add(part);
            }
        }
        return new Program(parts);
    }

    private List<String> warningsOf(Analysis analysis) throws IOException {
        Trace trace = analysis.trace();
        List<String> warnings = new ArrayList<>(trace.warnings());
        warnings.addAll(analysis.program().warnings());
        String host = Survey.hostName();
        int cores = Runtime.getRuntime().availableProcessors();
        if (trace.hosts() == 1 && trace.ranks().getFirst().host().equals(host) && analysis.threads() > cores) {
            warnings.add(analysis.threads() + " threads shared " + Figures.plural(cores, "core")
                    + ", so their times say little. Bytes and messages are right.");
        }
        if (analysis.usage().gatheredRegions > 0) {
            warnings.add(
                    analysis.usage().gatheredRegions + " of " + analysis.usage().regions
                            + " regions were too small to spread, and ran on rank 0 alone. OUTGROW_SMALL_REGIONS=spread shows what spreading them costs.");
        }
        if (analysis.hasTooManyPieces()) {
            warnings.add(
                    "The loops' footprints are in too many pieces, so local and remote bytes are left out. Profile a smaller case.");
        }
        double inMpi =
                Ledger.ratio((double) analysis.usage().samplesInMpi, (double) analysis.usage().samples.values().stream()
                        .mapToLong(Long::longValue)
                        .sum());
        if (inMpi > NOTABLE_SHARE) {
            warnings.add(
                    Figures.percent(inMpi)
                            + " of what counts as computing is in MPI calls that are not followed. The annotated source shows where.");
        }
        Tally unknown = Tally.sum(analysis.ledger().keysOf(analysis.variables().unknown).stream()
                .map(key -> requireNonNull(analysis.ledger().entries.get(key)).tally));
        if (!trace.isPlainMpi() && unknown.waited / analysis.threads() > NOTABLE_SHARE * (double) trace.end()) {
            warnings.add("Much of the waiting is for memory of unknown origin, such as a checkpoint has brought back.");
        }
        if (machine.isPresent() && machine.flatMap(Network::of).isEmpty()) {
            warnings.add("The machine's file has no network, so nothing is predicted.");
        }
        return warnings;
    }

    private Report.Study studyOf(List<Report.Run> runs, Optional<Network> network) {
        List<Efficiency> columns = runs.stream().map(Report.Run::efficiency).toList();
        Efficiency.Factor worst = Efficiency.diagnose(columns).getFirst();
        Function<Efficiency, String> value =
                column -> Figures.percent(column.leaves().getOrDefault(worst, 1.0));
        String verdict = columns.size() == 1
                ? "The lowest factor is " + worst.label() + ", at " + value.apply(columns.getLast())
                : "The factor that falls most is " + worst.label() + ", from " + value.apply(columns.getFirst())
                        + " to " + value.apply(columns.getLast());
        return new Report.Study(
                weak,
                runs,
                Optional.of(verdict + ". " + worst.advice())
                        .filter(_ -> columns.getLast().global() < GOOD_EFFICIENCY),
                network.flatMap(_ -> machine)
                        .flatMap(known ->
                                known.network().map(measured -> known.node().name() + ", " + measured.between())));
    }

    private Report reportOf(Analysis analysis, Report.Study study, List<String> warnings) {
        Trace trace = analysis.trace();
        List<Report.Finding> findings = Losses.of(analysis);
        DataView data = new DataView(analysis);
        String program = trace.ranks().getFirst().images().stream()
                .findFirst()
                .map(image -> String.valueOf(image.file().getFileName()))
                .orElse("the program");
        return new Report(
                Report.VERSION,
                program,
                trace.rankCount(),
                analysis.threads(),
                (double) trace.end() / 1e9,
                trace.isComplete(),
                warnings,
                findings,
                study,
                data.data(),
                data.loops(),
                analysis.phases(),
                analysis.timeline(),
                new HardwareView(analysis, machine).hardware(placements),
                new SourceView(analysis, findings).sources());
    }
}
