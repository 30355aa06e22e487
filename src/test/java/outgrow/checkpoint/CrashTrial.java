package outgrow.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;
import outgrow.testing.Subject;

/** Kills a run a few times, at seeded moments and on changing numbers of ranks, and compares it with stock OpenMP's. */
final class CrashTrial {
    static final List<String> PROGRAMS = List.of(
            "src/test/c/checkpoint/model.c",
            "src/test/cpp/checkpoint/model.cpp",
            "src/test/fortran/checkpoint/model.f90",
            "src/test/c/checkpoint/marked.c");
    static final String INPUT = "one character for each step".repeat(9);

    private static final int KILLS = 3;
    private static final int STEPS = 60;
    private static final List<String> CALLS =
            List.of("fsync", "fsync", "pwrite", "pread", "ftruncate", "rename", "link", "unlinkat");

    private static final Pattern EVENT = Pattern.compile("(?:from|committed) (\\d+)\n");

    private final Random dice;
    private final Path directory;
    private final Subject subject;
    private final boolean cutsPower;
    private final int team;
    private final List<Object> arguments = new ArrayList<>();
    private final List<String> story = new ArrayList<>();
    private int durableStep;

    CrashTrial(long seed, Path directory) {
        this.dice = new Random(new Random(seed).nextLong());
        this.directory = directory;
        String source = PROGRAMS.get((int) (seed % PROGRAMS.size()));
        subject = Subject.of(source);
        cutsPower = seed / PROGRAMS.size() % 2 == 1;
        team = 1 + dice.nextInt(5);
        arguments.addAll(List.of(dice.nextBoolean() ? "forks" : "region", STEPS));
        if (source.contains("model")) {
            arguments.add(dice.nextBoolean() ? 0x20 : 0x1000);
        }
        story.add("seed " + seed + ": " + source + " " + arguments + ", team " + team
                + (cutsPower ? ", power cuts" : ""));
    }

    private static Path crashLibrary() {
        Shell shell = Shell.in(Shell.BUILT);
        Path library = shell.directory().resolve("crash.so");
        Path source = Shell.ROOT.resolve("src/test/c/checkpoint/crash.c");
        if (library.toFile().lastModified() < source.toFile().lastModified()) {
            shell.clang("-O1", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library)
                    .expectSuccess();
        }
        return library;
    }

    private List<String> chooseCrash(int ranks) {
        String when = dice.nextInt(3) == 0
                ? "CRASH_MILLISECONDS=" + dice.nextInt(200)
                : "CRASH_CALL=" + CALLS.get(dice.nextInt(CALLS.size())) + ":"
                        + (1 + dice.nextInt(1 << dice.nextInt(2, 8)));
        return dice.nextBoolean()
                ? List.of(when)
                : List.of(when, "CRASH_RANK=" + (dice.nextBoolean() ? 0 : dice.nextInt(ranks)));
    }

    private Outcome attempt(Shell shell, boolean crashes) throws IOException {
        int ranks = 1 + dice.nextInt(4);
        List<String> settings = new ArrayList<>(crashes ? chooseCrash(ranks) : List.of());
        story.add(ranks + " ranks " + settings);
        if (cutsPower) {
            settings.add("CRASH_DISK=" + Files.createDirectories(directory.resolve("disk")));
        }
        Outcome outcome =
                shell.mpirun(ranks, "env", "LD_PRELOAD=" + crashLibrary(), settings, subject.distributed(), arguments);
        story.add("status " + outcome.status() + "\n" + outcome.err());
        checkDurability(outcome);
        return outcome;
    }

    /** A lost commit would be computed again, so the final files cannot show one. */
    private void checkDurability(Outcome outcome) {
        for (MatchResult event : EVENT.matcher(outcome.out()).results().toList()) {
            int step = Integer.parseInt(event.group(1));
            assertThat(step).as("%s", story).isGreaterThanOrEqualTo(durableStep);
            durableStep = step;
        }
    }

    /** Returns how often the run was killed. */
    int run() throws IOException {
        Shell oracle = Shell.in(directory.resolve("stock"))
                .with("OMP_NUM_THREADS", team)
                .withInput(INPUT);
        oracle.run(subject.stock(), arguments).expectSuccess();
        Shell shell = Shell.in(directory.resolve("ours"))
                .withInput(INPUT)
                .with("OUTGROW_TEAM", team)
                .with("OUTGROW_NETCDF_SMALL", "16K")
                .with("OUTGROW_OVERLAP", dice.nextBoolean() ? "always" : "never")
                .with("OUTGROW_PAGES", dice.nextInt(4) == 0 ? "mprotect" : "")
                .with("OUTGROW_CHECKPOINT", "saved")
                .with("OUTGROW_CHECKPOINT_EVERY", 0.02);
        int kills = 0;
        for (Outcome outcome = attempt(shell, true); outcome.status() != 0; outcome = attempt(shell, kills < KILLS)) {
            assertThat(outcome.status()).as("%s", story).isIn(128 + 9, 9); // the second is MPICH's
            assertThat(outcome.err()).as("%s", story).doesNotContain("outgrow: error", "damaged");
            kills++;
            if (cutsPower) {
                cutPower(shell.directory(), directory.resolve("disk"));
            }
            if (outcome.out().contains("done") && hasFinished(shell.directory().resolve("saved"))) {
                break;
            }
        }
        assertThat(Subject.filesIn(shell)).as("%s", story).isEqualTo(Subject.filesIn(oracle));
        return kills;
    }

    /** Once a run has begun to clear its checkpoint, starting it again would be a new run. */
    private static boolean hasFinished(Path checkpoint) throws IOException {
        try (Stream<Path> entries = Files.list(checkpoint)) {
            String names = entries.map(Path::getFileName).toList().toString();
            return names.contains("finished") || names.contains("settled") || !names.contains("undo");
        }
    }

    /** Leaves only what was synced. See crash.c. */
    private static void cutPower(Path working, Path disk) throws IOException {
        remove(working);
        rebuild(disk, Files.readSymbolicLink(disk.resolve("root")).toString(), working);
        remove(disk);
    }

    private static void rebuild(Path disk, String key, Path path) throws IOException {
        Path kept = disk.resolve(key);
        if (key.startsWith("f")) {
            Files.write(path, Files.exists(kept) ? Files.readAllBytes(kept) : new byte[0]);
            return;
        }
        Files.createDirectory(path);
        for (String line : Files.exists(kept) ? Files.readAllLines(kept) : List.<String>of()) {
            String[] entry = line.split(" ", 2);
            rebuild(disk, entry[0], path.resolve(entry[1]));
        }
    }

    static void remove(Path tree) throws IOException {
        if (Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> all = Files.walk(tree)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
