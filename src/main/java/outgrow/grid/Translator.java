package outgrow.grid;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Spelling;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.Loops;
import outgrow.grid.emit.FileWriter;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Run;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Symbol;
import outgrow.grid.source.Tree;

/** Translates the sources of one command, and the headers that they include. */
public final class Translator {
    /** What to compile in place of {@code file}. The text has one character for each byte. */
    public record Translation(Path file, String text) {
        public byte[] bytes() {
            return text.getBytes(ISO_8859_1);
        }
    }

    private final Program program;
    private final Map<Source, List<Run>> runs = new LinkedHashMap<>();

    /** Files in other languages are left alone. {@code searchPath} is that of {@code -I} and {@code -J}. */
    public Translator(Configuration configuration, List<Path> files, List<Path> searchPath) {
        Tree tree = new Tree(
                configuration.grid(),
                files.stream().filter(Translator::canTranslate).toList(),
                searchPath);
        program = new Program(configuration, tree);
        files.stream()
                .filter(file -> file.toString().matches("(?i).*\\.(f|for|ftn|f77|fpp)"))
                .forEach(tree::refuseFieldsInFixedForm);
        checkStructures();
    }

    public static boolean canTranslate(Path file) {
        return Host.of(file).isPresent();
    }

    /** Of the files that need one. One {@code forReading} has fewer {@code #line} directives. */
    public List<Translation> translations(boolean forReading) {
        Loops loops = program.configuration().loops();
        List<Translation> translations = new ArrayList<>();
        for (Source source : ownSources()) {
            List<Run> found =
                    loops.fuseAll() || !loops.fusions().isEmpty() ? runsIn(source) : Run.allIn(program, source, false);
            FileWriter.translate(program, source, found, forReading)
                    .ifPresent(text -> translations.add(new Translation(source.path(), text)));
        }
        return translations;
    }

    /** With the whole program at hand, every name in the configuration must be found. */
    public void requireAllNames() {
        Configuration configuration = program.configuration();
        for (String name :
                configuration.layout().together().stream().flatMap(List::stream).toList()) {
            if (fieldsCalled(name).isEmpty()) {
                throw Failure.at(
                        configuration.places().together(),
                        "no global field is called '" + name + "'",
                        Spelling.suggest(
                                name, globalFields().map(Symbol::key).distinct().toList()));
            }
        }
        for (List<String> chosen : configuration.loops().fusions()) {
            if (allRuns().noneMatch(run -> run.has(chosen))) {
                List<String> names = allRuns()
                        .flatMap(run -> run.names().stream())
                        .distinct()
                        .toList();
                throw chosen.stream()
                        .filter(name -> names.stream().noneMatch(name::equalsIgnoreCase))
                        .findFirst()
                        .map(name -> Failure.at(
                                configuration.places().fuse(),
                                "no loop is called '" + name + "'",
                                Spelling.suggest(name, names)))
                        .orElseGet(() -> Failure.at(
                                configuration.places().fuse(),
                                "these loops never follow each other: " + String.join(", ", chosen),
                                "`outgrow grid fusions` shows those that do."));
            }
        }
    }

    public String fusionReport() {
        return FusionReport.of(allRuns().toList(), program.configuration());
    }

    /** What {@code outgrow grid tune} may vary. */
    public Choices choices() {
        return Choices.of(program, globalFields().toList(), allRuns().toList());
    }

    /** A module that is only used is translated when it is compiled. */
    private List<Source> ownSources() {
        return program.tree().all().stream()
                .filter(source ->
                        source.host() == Host.C || program.tree().named().contains(source))
                .toList();
    }

    private List<Run> runsIn(Source source) {
        return runs.computeIfAbsent(source, _ -> Run.allIn(program, source, true));
    }

    private Stream<Run> allRuns() {
        return ownSources().stream().flatMap(source -> runsIn(source).stream());
    }

    private Stream<Symbol> globalFields() {
        return program.tree().all().stream()
                .flatMap(source -> source.declarations().values().stream())
                .filter(symbol -> symbol.isGlobal() && symbol.field().isPresent());
    }

    private List<Symbol> fieldsCalled(String name) {
        return globalFields()
                .filter(symbol ->
                        symbol.key().equals(symbol.statement().source().host().key(name)))
                .toList();
    }

    private void checkStructures() {
        for (List<String> names : program.configuration().layout().together()) {
            List<Symbol> members =
                    names.stream().flatMap(name -> fieldsCalled(name).stream()).toList();
            for (Symbol member : members) {
                Symbol.Field field = member.field().orElseThrow();
                if (!field.components().isEmpty()
                        || !member.type().equals(members.getFirst().type())
                        || !field.kind()
                                .equals(members.getFirst().field().orElseThrow().kind())) {
                    throw Failure.at(
                            program.configuration().places().together(),
                            "'" + member.key() + "' at " + member.name().place() + " does not fit in a structure with '"
                                    + members.getFirst().key() + "'",
                            "Its fields must have one location, shape and type, and no components.");
                }
            }
        }
    }
}
