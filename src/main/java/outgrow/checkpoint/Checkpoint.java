package outgrow.checkpoint;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.compress.ArrayWriter;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;

/** A directory of generations. Nothing here changes it, so a run may be using it. */
public record Checkpoint(Path directory) {
    private static final String PREFIX = "generation-";
    private static final String UNDO = "undo-";
    private static final String JOURNAL = "rank-";

    /** Oldest first. */
    private List<Long> numbers() throws IOException {
        if (!Files.isDirectory(directory)) {
            throw Failure.misuse(directory + " is not a directory", "Name the one that OUTGROW_CHECKPOINT did.");
        }
        List<Long> numbers = numbersIn(directory, PREFIX);
        if (numbers.isEmpty()) {
            throw Failure.of(
                    directory + " has no checkpoint",
                    "A run that has finished leaves none, unless it marked data. Check the directory's name.");
        }
        return numbers;
    }

    /** Of the entries whose name is that pattern and a number, ascending. */
    private static List<Long> numbersIn(Path parent, String prefix) throws IOException {
        try (Stream<Path> entries = Files.list(parent)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(prefix + "\\d{1,18}"))
                    .map(name -> Long.valueOf(name.replaceFirst(prefix, "")))
                    .distinct()
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Damage.of(parent, e);
        }
    }

    private Generation generation(long number) throws IOException {
        return Generation.read(directory.resolve(PREFIX + number), number);
    }

    private interface Description {
        String of(Generation generation) throws IOException;
    }

    /** Returns whether no damage showed. */
    private boolean describeEach(PrintStream out, Description description) throws IOException {
        boolean whole = true;
        for (long number : numbers()) {
            try {
                out.println("generation " + number + ": " + description.of(generation(number)));
            } catch (Damage damage) {
                out.println("generation " + number + ": damaged: " + damage.getMessage());
                whole = false;
            }
        }
        return whole;
    }

    public boolean list(PrintStream out) throws IOException {
        return describeEach(out, Checkpoint::summary);
    }

    public boolean check(PrintStream out) throws IOException {
        return describeEach(out, generation -> {
            for (Piece piece : generation.pieces()) {
                piece.storedBytes();
            }
            checkJournals(generation);
            return generation.number() == numbers().getLast() || Files.exists(firstJournal(generation))
                    ? "whole"
                    : "whole, but without the journal that falling back to it needs";
        });
    }

    private Path firstJournal(Generation generation) {
        return directory.resolve(UNDO + generation.number()).resolve(JOURNAL + 0);
    }

    /** A generation needs the journals from its own on, unless it is the last of a run that has finished. */
    private void checkJournals(Generation generation) throws IOException {
        if (generation.number() == numbers().getLast()) {
            if (Files.exists(directory.resolve("outgrow.settled"))) {
                return;
            }
            Journal.check(firstJournal(generation));
        }
        for (long number : numbersIn(directory, UNDO)) {
            if (number >= generation.number()) {
                Path journals = directory.resolve(UNDO + number);
                for (long rank : numbersIn(journals, "(?:" + JOURNAL + "|witness-)")) {
                    Journal.check(journals.resolve(JOURNAL + rank));
                }
            }
        }
    }

    private static String summary(Generation generation) throws IOException {
        List<Piece> pieces = generation.pieces();
        long written = pieces.stream()
                .filter(piece -> piece.file().toString().endsWith("-" + generation.number()))
                .mapToLong(Piece::stored)
                .sum();
        return String.format(
                        Locale.ROOT,
                        "%s, saved at %s by %d rank%s; %d bytes of data, %d newly written",
                        generation.automatic() ? "automatic" : "marked data",
                        generation.saved(),
                        generation.ranks(),
                        generation.ranks() == 1 ? "" : "s",
                        pieces.stream().mapToLong(Piece::size).sum(),
                        written)
                + generation.objects().stream()
                        .map(object -> "\n  " + object.name() + "  " + object.form())
                        .collect(Collectors.joining());
    }

    /** From the newest generation, unless one is given. */
    public void export(Environment environment, String name, Optional<Long> wanted, Path output) throws IOException {
        List<Long> numbers = numbers();
        if (directory
                .toAbsolutePath()
                .normalize()
                .relativize(output.toAbsolutePath().normalize())
                .toString()
                .startsWith(PREFIX)) {
            throw Failure.misuse(output + " lies inside a generation", "Name a file elsewhere.");
        }
        long number = wanted.orElse(numbers.getLast());
        if (!numbers.contains(number)) {
            throw Failure.misuse(directory + " has no generation " + number, "Choose one of " + numbers + ".");
        }
        try {
            Generation generation = generation(number);
            PersistentObject object = objectIn(generation, name);
            ArrayWriter writer = new ArrayWriter(environment);
            PieceReader reader = new PieceReader(generation.pieces(), writer);
            writer.write(
                    name,
                    object.typeInNetcdf(),
                    object.shape(),
                    (long offset, MemorySegment into) -> reader.read(object.address() + offset, into),
                    output);
        } catch (Damage damage) {
            throw Failure.of(String.valueOf(damage.getMessage()), "Choose another generation with --generation.");
        }
    }

    private static PersistentObject objectIn(Generation generation, String name) {
        List<String> names =
                generation.objects().stream().map(PersistentObject::name).toList();
        if (!names.contains(name)) {
            throw Failure.misuse(
                    "generation " + generation.number() + " has nothing called '" + name + "'",
                    generation.automatic()
                            ? "An automatic checkpoint has no names. Mark the array with outgrow_persist."
                            : "Choose one of " + names + ".");
        }
        return generation.objects().get(names.indexOf(name));
    }
}
