package outgrow.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import outgrow.diagnostics.Failure;
import outgrow.distribute.Distributor;
import outgrow.driver.CompilerArguments.Argument;
import outgrow.driver.CompilerArguments.Kind;

/**
 * How one source was compiled, so that the front end can be run on it again. {@code words} are flags, and last the source.
 *
 * <p>Each object carries its own in a section, which the linker joins. A record there is a run of strings that each end
 * with a zero byte: the format's version, how many more follow, the language, the directory, the digest, and the words.
 */
public record Compilation(Language language, Path directory, String digest, List<String> words) {
    private static final ElfSection SECTION = new ElfSection(".outgrow.sources");
    private static final String VERSION = "1";
    private static final int FIELDS_BEFORE_WORDS = 3;

    /** One for each source on a command line. */
    public static List<Compilation> of(List<String> commandLine) {
        CompilerArguments arguments = GridSources.forTarget(CompilerArguments.parse(commandLine));
        List<Argument> sources = arguments.ofKind(Kind.SOURCE);
        for (Argument source : sources) {
            Path file = Path.of(source.file());
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw Failure.of(
                        "cannot read " + file + (Files.exists(file) ? "" : ": it does not exist"),
                        "Name a C, C++ or Fortran file.");
            }
        }
        return sources.stream()
                .map(source -> of(source.language().orElseThrow(), arguments, source))
                .toList();
    }

    static Compilation of(Language language, CompilerArguments arguments, Argument source) {
        // A program's own directory may be temporary, and a name that differs in each build would change the build id.
        Optional<Path> beside = arguments
                .output()
                .filter(_ -> arguments.goal() == CompilerArguments.Goal.PROGRAM)
                .map(output -> Path.of(output).getParent());
        List<String> words = Stream.concat(
                        arguments.all().stream()
                                .filter(each -> each.kind() == Kind.GENERAL || each.kind() == Kind.OWN)
                                .filter(each -> each.moduleDirectory().isEmpty()
                                        || !each.moduleDirectory().map(Path::of).equals(beside)),
                        Stream.concat(inlinedFrom(arguments, source), Stream.of(source)))
                .flatMap(argument -> argument.words().stream())
                .toList();
        return new Compilation(language, Path.of("").toAbsolutePath(), digestOf(Path.of(source.file())), words);
    }

    /** With a grid, a source's translation depends on the others of its command. */
    private static Stream<Argument> inlinedFrom(CompilerArguments arguments, Argument source) {
        return arguments.ofKind(Kind.SOURCE).stream()
                .filter(other -> !other.equals(source)
                        && !arguments.valuesOf(CompilerArguments.GRID).isEmpty())
                .map(other -> new Argument(Kind.OWN, List.of(CompilerArguments.GRID_WITH, other.file())));
    }

    /** Those of a program, a shared library or an object, in the order of the link. */
    public static List<Compilation> recordedIn(Path file) throws IOException {
        List<String> fields = List.of(new String(SECTION.readFrom(file).orElse(new byte[0]), UTF_8).split("\0", -1));
        List<Compilation> all = new ArrayList<>();
        for (int at = 0; at + 1 < fields.size(); ) {
            String count = fields.get(at + 1);
            int end = at + 2 + (count.matches("\\d{1,7}") ? Integer.parseInt(count) : fields.size());
            if (!fields.get(at).equals(VERSION) || end >= fields.size() || end <= at + 2 + FIELDS_BEFORE_WORDS) {
                throw new IOException("its list of sources is damaged, or from another version of Outgrow");
            }
            List<String> record = fields.subList(at + 2, end);
            all.add(new Compilation(
                    Stream.of(Language.values())
                            .filter(language -> language.name().equals(record.getFirst()))
                            .findFirst()
                            .orElseThrow(() -> new IOException("its list of sources is damaged")),
                    Path.of(record.get(1)),
                    record.get(2),
                    List.copyOf(record.subList(FIELDS_BEFORE_WORDS, record.size()))));
            at = end;
        }
        return all.stream().distinct().toList();
    }

    void recordIn(Path object) throws IOException {
        List<String> fields = new ArrayList<>(List.of(
                VERSION,
                Integer.toString(FIELDS_BEFORE_WORDS + words.size()),
                language.name(),
                directory.toString(),
                digest));
        fields.addAll(words);
        SECTION.appendTo(object, (String.join("\0", fields) + "\0").getBytes(UTF_8));
    }

    /** Absolute and normalised. */
    public Path source() {
        return directory.resolve(words.getLast()).normalize();
    }

    /** {@link #language} is that of the command, which may compile sources in others. */
    public Language sourceLanguage() {
        return CompilerArguments.parse(words).ofKind(Kind.SOURCE).stream()
                .flatMap(source -> source.language().stream())
                .findFirst()
                .orElse(language);
    }

    public boolean hasChanged() {
        return !digestOf(source()).equals(digest);
    }

    public boolean distributes() {
        return CompilerArguments.parse(words).distributes();
    }

    boolean checksTypes() {
        return CompilerArguments.parse(words).checksTypes();
    }

    /** Without profiling, which decides nothing. */
    public Distributor.Options options() {
        Distributor.Options given = Compiler.optionsOf(CompilerArguments.parse(words));
        return new Distributor.Options(given.optimising(), given.floatingPointTraps(), false);
    }

    /**
     * Writes unoptimised IR with full debug information to {@code output}, and Fortran's module files beside it. It writes
     * nothing else, and loads the library that can read the result.
     */
    public Command.Result lower(Environment environment, Path output) throws IOException {
        return Compiler.lowerAgain(environment, this, output);
    }

    /** It only has to notice an edit. */
    private static String digestOf(Path source) {
        try {
            byte[] text = Files.readAllBytes(source);
            CRC32 sum = new CRC32();
            sum.update(text);
            return String.join(":", Integer.toString(text.length), Long.toHexString(sum.getValue()));
        } catch (IOException e) {
            return "";
        }
    }
}
