package outgrow.grid.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Place;
import outgrow.grid.config.Grid;

/** The sources of one command, with the headers and modules that they lead to. */
public final class Tree {
    /** Is declared by each translated module that has fields, and so stands in its module file. */
    public static final String MARK_OF_FIELDS = "grid_fields_of_";

    private static final Pattern MODULE = Pattern.compile("(?dim)^[ \\t]*module[ \\t]+(\\w+)[ \\t]*(?:[!;].*)?$");

    private static final Pattern IN_FIXED_FORM =
            Pattern.compile("(?i)[ \\t]+(?:foreach[ \\t]+\\w+[ \\t]+in\\b|use[ \\t]+(\\w+))");

    private final Grid grid;
    private final List<Path> searchPath;
    private final Map<Path, Source> sources = new LinkedHashMap<>();
    private final Map<String, Optional<Scope>> modules = new HashMap<>();
    private final Map<Path, Map<String, List<Path>>> moduleFiles = new HashMap<>();
    private final Map<String, List<Symbol>> byName;
    private final List<Source> named = new ArrayList<>();

    /** {@code searchPath} is for headers, modules' sources, and module files. */
    public Tree(Grid grid, List<Path> files, List<Path> searchPath) {
        this.grid = grid;
        this.searchPath = searchPath;
        // Headers last, so that each is read with the declarations that come before it.
        files.stream()
                .sorted(Comparator.comparing(file -> file.toString().endsWith(".h")))
                .forEach(file -> named.add(load(file, Host.of(file).orElseThrow(), Optional.empty())));
        for (int i = 0; i < sources.size(); i++) {
            Source source = all().get(i);
            source.listedNames().stream()
                    .sorted()
                    .forEach(at -> source.scopeAt(at).loadImports());
        }
        byName = symbols().collect(Collectors.groupingBy(Symbol::key));
    }

    Grid grid() {
        return grid;
    }

    public List<Source> named() {
        return named;
    }

    public List<Source> all() {
        return List.copyOf(sources.values());
    }

    private Stream<Symbol> symbols() {
        return all().stream().flatMap(source -> source.declarations().values().stream());
    }

    public Stream<Symbol> symbolsCalled(String key) {
        return byName.getOrDefault(key, List.of()).stream();
    }

    /** What the name at a position means. A member is known by its name alone, and only if it is a field. */
    public Optional<Symbol> resolve(Source source, int position) {
        String key = source.token(position).key();
        if (!source.isMember(position)) {
            return source.resolve(key, position);
        }
        List<Symbol> members = symbolsCalled(key)
                .filter(symbol -> symbol.has(Symbol.Trait.MEMBER))
                .toList();
        if (members.stream()
                        .map(member -> member.field().map(Symbol.Field::description))
                        .distinct()
                        .count()
                > 1) {
            throw source.token(position)
                    .error(
                            "the members called '" + key + "' are not all fields of one kind, as at "
                                    + members.getFirst().name().place() + " and "
                                    + members.getLast().name().place(),
                            "Rename one of them.");
        }
        return members.stream().filter(member -> member.field().isPresent()).findFirst();
    }

    /** What a name calls: its definition if there is just one, and otherwise a declaration without a body. */
    public Optional<Procedure> callee(Source source, int position) {
        Optional<Symbol> declared = source.isMember(position) ? Optional.empty() : resolve(source, position);
        if (source.isMember(position)
                || declared.filter(symbol -> symbol.procedure().isEmpty()).isPresent()) {
            return Optional.empty();
        }
        List<Procedure> definitions = symbolsCalled(source.token(position).key())
                .filter(symbol -> symbol.statement().source().host() == source.host())
                .filter(symbol -> declared.map(
                                found -> found.isSameAs(symbol) || found.scope().equals(symbol.scope()))
                        .orElse(symbol.has(Symbol.Trait.EXTERNAL)))
                .flatMap(symbol -> symbol.procedure().stream())
                .filter(procedure -> procedure.body().isPresent())
                .toList();
        return definitions.size() == 1
                ? Optional.of(definitions.getFirst())
                : declared.flatMap(Symbol::procedure).map(Procedure::withoutBody);
    }

    Optional<Path> find(Source includer, String name, boolean quoted) {
        String decoded = Encoding.decode(name);
        return Stream.concat(quoted ? Stream.of(directoryOf(includer)) : Stream.empty(), searchPath.stream())
                .map(directory -> directory.resolve(decoded))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    Optional<Scope> header(Source includer, String name, boolean quoted) {
        return find(includer, name, quoted)
                .map(file ->
                        load(file, Host.C, Optional.of(includer.scopeAt(-1))).scopeAt(-1));
    }

    void addModule(String name, Scope scope) {
        modules.put(name, Optional.of(scope));
    }

    /** Empty for a library's module. */
    Optional<Scope> module(Source user, Token name) {
        if (!modules.containsKey(name.key())) {
            modules.put(name.key(), Optional.empty());
            Stream.concat(Stream.of(directoryOf(user)), searchPath.stream())
                    .flatMap(
                            directory -> Optional.ofNullable(moduleFiles
                                            .computeIfAbsent(directory, Tree::modulesIn)
                                            .get(name.key()))
                                    .stream())
                    .findFirst()
                    .ifPresentOrElse(files -> loadModule(files, name), () -> refuseUnseenFields(name));
        }
        return modules.getOrDefault(name.key(), Optional.empty());
    }

    /** Some builds choose between several versions of a module. */
    private void loadModule(List<Path> files, Token name) {
        List<Source> versions = files.stream()
                .distinct()
                .map(file -> load(file, Host.FORTRAN, Optional.empty()))
                .toList();
        if (versions.size() > 1
                && versions.stream()
                        .flatMap(version -> version.declarations().values().stream())
                        .anyMatch(symbol -> symbol.field().isPresent())) {
            throw name.error(
                    "the module " + name.text() + " is in both "
                            + versions.getFirst().path() + " and "
                            + versions.getLast().path(),
                    "Name the right one with --grid-with.");
        }
    }

    /** It is not translated, so its subscripts would ignore the layout. */
    public void refuseFieldsInFixedForm(Path file) {
        List<String> lines = Source.textOf(file).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher statement = IN_FIXED_FORM.matcher(lines.get(i));
            if (statement.lookingAt()
                    && (statement.group(1) == null || hasFields(Host.FORTRAN.key(statement.group(1))))) {
                throw Failure.at(
                        new Place(file.toString(), i + 1, 0),
                        "fixed-form Fortran cannot use the grid language",
                        "Move this code to a .f90 file.");
            }
        }
    }

    private boolean hasFields(String module) {
        return modules.getOrDefault(module, Optional.empty()).stream()
                        .flatMap(scope -> scope.symbols().stream())
                        .anyMatch(symbol -> symbol.field().isPresent())
                || Stream.concat(Stream.of(Path.of("")), searchPath.stream())
                        .map(directory -> directory.resolve(module + ".mod"))
                        .anyMatch(file ->
                                Files.isRegularFile(file) && Source.textOf(file).contains(MARK_OF_FIELDS));
    }

    /** Their subscripts would stay in the natural order, whatever the layout. */
    private void refuseUnseenFields(Token module) {
        if (hasFields(module.key())) {
            throw module.error(
                    "the module " + module.text() + " has fields, but its source was not found",
                    "Name the source's directory with -I.");
        }
    }

    private Source load(Path file, Host host, Optional<Scope> includer) {
        Path key = file.toAbsolutePath().normalize();
        Source known = sources.get(key);
        if (known != null) {
            return known;
        }
        Source source = new Source(file, host, Source.textOf(file));
        Scope scope = new Scope(source, includer, Optional.empty());
        source.enter(Integer.MIN_VALUE, scope);
        sources.put(key, source);
        switch (host) {
            case C -> CScanner.scan(this, source, scope);
            case FORTRAN -> FortranScanner.scan(this, source, scope);
        }
        return source;
    }

    private static Map<String, List<Path>> modulesIn(Path directory) {
        Map<String, List<Path>> found = new HashMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            files.filter(file -> Host.of(file).equals(Optional.of(Host.FORTRAN))
                            && Files.isRegularFile(file)
                            && Files.isReadable(file))
                    .sorted()
                    .forEach(file -> MODULE.matcher(Source.textOf(file))
                            .results()
                            .forEach(module -> found.computeIfAbsent(
                                            Host.FORTRAN.key(module.group(1)), _ -> new ArrayList<>())
                                    .add(file)));
        } catch (IOException e) {
            return Map.of(); // as a compiler treats such a directory
        }
        return found;
    }

    private static Path directoryOf(Source source) {
        return source.path().resolveSibling("");
    }
}
