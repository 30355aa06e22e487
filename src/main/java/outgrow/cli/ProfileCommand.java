package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import outgrow.cli.JobOptions.Job;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;
import outgrow.diagnostics.Problem;
import outgrow.driver.Environment;
import outgrow.machine.Machine;
import outgrow.profile.Digest;
import outgrow.profile.Placement;
import outgrow.profile.Recording;
import outgrow.profile.Report;
import outgrow.profile.Reporter;
import outgrow.profile.export.Otf2;
import outgrow.profile.export.Perfetto;
import outgrow.report.Json;
import outgrow.report.Page;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "profile",
        customSynopsis = {
            "outgrow profile -n RANKS[,RANKS...] [-o DIR] SOURCE... [FLAGS] | PROGRAM [-- ARGUMENTS]",
            "   or: outgrow profile --from DIR [-o DIR]"
        },
        description = "Runs a program, and tells where its time went, by variable and line.")
final class ProfileCommand implements Callable<Integer> {
    private static final String SIZE = "{}";

    enum Format {
        OTF2,
        PERFETTO
    }

    @Mixin
    private final JobOptions options = new JobOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "For report.html, report.json and the traces. By default outgrow-profile, or that of --from.")
    private @Nullable Path output;

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Runs nothing, and reads an earlier profile, or what OUTGROW_TRACE=DIR left.")
    private @Nullable Path from;

    @Option(names = "--weak", description = "Says that the work grows with the ranks.")
    private boolean weak;

    @Option(
            names = "--sizes",
            paramLabel = "SIZE",
            split = ",",
            description = "One for each rank count, which replaces {} in the arguments. Implies --weak.")
    private final List<String> sizes = new ArrayList<>();

    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description = "A file from `outgrow machine`, for the roofline and a prediction on its network.")
    private @Nullable Path machine;

    @Option(
            names = "--place",
            paramLabel = "VARIABLES=MEMORY",
            description = "Models variables in DRAM, PCRAM, NAND, SSD or a device's file, as in u,v=pcram.")
    private final List<String> placements = new ArrayList<>();

    @Option(
            names = "--export",
            paramLabel = "FORMAT",
            split = ",",
            description = "Also writes the trace as otf2 or perfetto.")
    private final List<Format> formats = new ArrayList<>();

    private final Environment environment = Environment.current();

    /** Whatever can be refused is, before the program runs. */
    @Override
    public Integer call() throws IOException {
        if (from != null && !options.isEmpty()) {
            throw Failure.misuse("--from runs no program", "Leave out either it, or -n and the program.");
        }
        List<Job> jobs = from == null ? sized(options.jobs()) : List.of();
        Reporter reporter = new Reporter(
                environment,
                weak || !sizes.isEmpty(),
                Optional.ofNullable(machine).map(Machine::read),
                placements.stream().map(Placement::parse).toList());
        Optional<Otf2> otf2 = formats.contains(Format.OTF2) ? Optional.of(Otf2.find()) : Optional.empty();
        if (from != null && Recording.tracesIn(from).isEmpty()) {
            throw Failure.misuse(
                    from + " holds no trace",
                    "Name the directory of an earlier profile, or one that OUTGROW_TRACE named.");
        }
        Path directory = Outputs.directory(output != null ? output : from != null ? from : Path.of("outgrow-profile"));
        int status = from == null ? record(jobs, new Recording(environment, directory)) : 0;
        List<Path> traces = Recording.tracesIn(from == null ? directory : from);
        if (traces.isEmpty()) {
            System.err.println(
                    Problem.of(
                            "the run left no trace",
                            "Profile a program that Outgrow has built, or one that calls MPI_Init and is linked to the MPI that `outgrow doctor` shows."));
            return status == 0 ? 1 : status;
        }
        Report report = reporter.report(traces, (trace, lines) -> {
            if (otf2.isPresent()) {
                otf2.get().write(trace, lines, directory.resolve("otf2"));
            }
            if (formats.contains(Format.PERFETTO)) {
                Perfetto.write(trace, lines, directory.resolve("perfetto.json"));
            }
        });
        (from == null ? System.err : System.out).print((from == null ? "\n" : "") + Digest.of(report));
        Outputs.write(directory.resolve("report.json"), Json.write(report));
        Outputs.write(directory.resolve("report.html"), Page.of(report, Page.resource(Report.class, "profile.js")));
        System.err.println("\nThe whole report is " + directory.resolve("report.html") + ".");
        return status;
    }

    private List<Job> sized(List<Job> jobs) {
        if (jobs.stream().map(Job::ranks).distinct().count() < jobs.size()) {
            throw Failure.misuse("-n names a rank count twice", "Give each once, as in -n 1,2,4.");
        }
        if (sizes.isEmpty()) {
            return jobs;
        }
        if (sizes.size() != jobs.size()
                || jobs.getFirst().arguments().stream().noneMatch(word -> word.contains(SIZE))) {
            throw Failure.misuse(
                    "--sizes needs a size for each rank count, and " + SIZE + " among the arguments",
                    "For example: outgrow profile -n 1,4 --sizes 1000,2000 model.c -- " + SIZE);
        }
        return IntStream.range(0, jobs.size())
                .mapToObj(i -> {
                    Job job = jobs.get(i);
                    return new Job(
                            job.ranks(),
                            job.threads(),
                            job.what(),
                            job.arguments().stream()
                                    .map(word -> word.replace(SIZE, sizes.get(i)))
                                    .toList());
                })
                .toList();
    }

    /** Returns the status of the first run that fails, which ends the study. */
    private static int record(List<Job> jobs, Recording recording) throws IOException {
        Path program = recording.prepare(jobs.getFirst().what());
        recording.removeOldTraces();
        for (Job job : jobs) {
            int status = recording.run(program, job.ranks(), job.threads(), job.arguments());
            if (status != 0) {
                return status;
            }
        }
        return 0;
    }
}
