package outgrow.driver;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** A compiler's command line, sorted by which step needs what. Order is kept, and unknown flags go to every step. */
record CompilerArguments(List<Argument> all, Goal goal, Optional<String> output) {
    enum Goal {
        /** Preprocessing, checking or a question: clang alone can do it. */
        NO_CODE,
        ASSEMBLY,
        OBJECT,
        PROGRAM
    }

    enum Kind {
        /** In one of our languages. */
        SOURCE,
        /** Such as assembly. */
        OTHER_SOURCE,
        /** A file or flag that only the linker needs. */
        LINK,
        /** About the file of make dependencies. */
        DEPENDENCIES,
        GENERAL,
        /** Says where to stop or what to write, which each step decides for itself. */
        GOAL,
        /** For Outgrow itself. */
        OWN
    }

    /** A flag with its value, or a file with the {@code -x} that applies to it. */
    record Argument(Kind kind, List<String> words) {
        String file() {
            return words.getLast();
        }

        Optional<Language> language() {
            return words.size() > 1 ? Language.named(words.get(1)) : Language.ofFile(file());
        }

        /** Empty unless this flag says where Fortran's module files go. */
        Optional<String> moduleDirectory() {
            return Optional.of(words)
                    .filter(_ -> words.getFirst().startsWith("-J")
                            || words.getFirst().equals("-module-dir"))
                    .map(CompilerArguments::valueOf);
        }

        /** The file's name without directory and extension. */
        String stem() {
            return withoutExtension(Path.of(file()).getFileName().toString());
        }
    }

    static final String CHECK_TYPES = "--check-types";
    static final String CHECK_TYPES_UNFILTERED = "--check-types=unfiltered";
    static final String GRID = "--grid";
    static final String GRID_TIMERS = "--grid-timers";
    static final String GRID_WITH = "--grid-with";
    static final String NO_DISTRIBUTE = "--no-distribute";
    static final String OWN_NETCDF = "--own-netcdf-module";
    static final String PROFILE = "--profile";
    static final String SHOW_COMMANDS = "--show-commands";

    private static final Set<String> TAKE_VALUE = flags("""
            -o -x -I -D -U -L -l -B -A -T -u -e -z -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter -iprefix
            -iwithprefix -iwithprefixbefore -isysroot -include-pch -Xclang -Xlinker -Xassembler -Xpreprocessor -mllvm
            -J -module-dir -fintrinsic-modules-path -mmlir -Xflang
            --grid --grid-with -target -rpath --param --sysroot --config -serialize-diagnostics""");
    private static final Set<String> STOP_EARLY = flags("-E -M -MM -fsyntax-only --analyze -### --version --help");
    private static final Set<String> FOR_DEPENDENCIES = flags("-MD -MMD -MP -MG -MJ");
    private static final Set<String> FOR_LINKER = flags("""
            -Xlinker -T -u -e -z -rpath -r -s -rdynamic -shared -static -static-pie -pie -no-pie -static-libgcc -nostdlib
            -nostartfiles -nodefaultlibs""");
    /** Outgrow's runtime and flang's take the place of these. */
    private static final Set<String> REPLACED = flags(
            "-fopenmp -fopenmp=libomp -fopenmp=libgomp -fopenmp=libiomp5 -qopenmp -lgomp -lomp -liomp5 -lgfortran");

    static CompilerArguments parse(List<String> commandLine) {
        List<Argument> all = new ArrayList<>();
        String language = "none";
        for (Iterator<String> rest = Words.expandResponseFiles(commandLine).iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (TAKE_VALUE.contains(word) && !rest.hasNext()) {
                throw Failure.misuse("argument to '" + word + "' is missing", "Give a value after " + word + ".");
            }
            List<String> words = TAKE_VALUE.contains(word) ? List.of(word, rest.next()) : List.of(word);
            if (word.startsWith("-x")) {
                language = valueOf(words);
            } else if (word.startsWith("-") && word.length() > 1) {
                all.add(new Argument(kindOfFlag(word), words));
            } else {
                all.add(file(word, language));
            }
        }
        Optional<String> output = all.stream()
                .filter(argument -> argument.kind() == Kind.GOAL
                        && argument.words().getFirst().startsWith("-o"))
                .map(argument -> valueOf(argument.words()))
                .reduce((_, later) -> later);
        return new CompilerArguments(List.copyOf(all), goalOf(all), output);
    }

    List<Argument> ofKind(Kind kind) {
        return all.stream().filter(argument -> argument.kind() == kind).toList();
    }

    List<String> wordsOf(Kind kind) {
        return ofKind(kind).stream()
                .flatMap(argument -> argument.words().stream())
                .toList();
    }

    /** Everything that is meant for the compiler. */
    List<String> forCompiler() {
        return all.stream()
                .filter(argument -> argument.kind() != Kind.OWN)
                .flatMap(argument -> argument.words().size() == 3
                                && argument.words().getFirst().equals("-x")
                        ? Stream.concat(argument.words().stream(), Stream.of("-x", "none"))
                        : argument.words().stream())
                .toList();
    }

    boolean distributes() {
        return !has(NO_DISTRIBUTE);
    }

    boolean checksTypes() {
        return has(CHECK_TYPES) || has(CHECK_TYPES_UNFILTERED);
    }

    boolean has(String flag) {
        return flags().anyMatch(flag::equals);
    }

    /** In order, whether they are joined to the flag or follow it. A long flag is joined with "=". */
    List<String> valuesOf(String flag) {
        String joined = flag.startsWith("--") ? flag + "=" : flag;
        return all.stream()
                .map(Argument::words)
                .filter(words -> words.size() > 1
                        ? words.getFirst().equals(flag)
                        : words.getFirst().startsWith(joined))
                .map(words ->
                        words.size() > 1 ? words.getLast() : words.getFirst().substring(joined.length()))
                .toList();
    }

    CompilerArguments withOwn(String flag) {
        return new CompilerArguments(
                Stream.concat(Stream.of(new Argument(Kind.OWN, List.of(flag))), all.stream())
                        .toList(),
                goal,
                output);
    }

    Optional<String> lastMatching(String pattern) {
        return flags().filter(flag -> flag.matches(pattern)).reduce((_, later) -> later);
    }

    /** Each as one word: {@code -l m} is {@code -lm}. */
    private Stream<String> flags() {
        return all.stream().map(argument -> String.join("", argument.words()));
    }

    static String withoutExtension(String name) {
        return name.replaceFirst("(?<=[^/])\\.[^./]*$", "");
    }

    private static Kind kindOfFlag(String flag) {
        if (Set.of(NO_DISTRIBUTE, SHOW_COMMANDS, OWN_NETCDF, PROFILE, GRID_TIMERS, CHECK_TYPES, CHECK_TYPES_UNFILTERED)
                        .contains(flag)
                || flag.matches("--grid(-with)?(=.*)?")
                || REPLACED.contains(flag)) {
            return Kind.OWN;
        }
        if (flag.equals("-c") || flag.equals("-S") || flag.startsWith("-o") || STOP_EARLY.contains(flag)) {
            return Kind.GOAL;
        }
        if (FOR_DEPENDENCIES.contains(flag) || startsWithAny(flag, "-MF", "-MT", "-MQ", "-Wp,-MD,", "-Wp,-MMD,")) {
            return Kind.DEPENDENCIES;
        }
        return FOR_LINKER.contains(flag) || startsWithAny(flag, "-l", "-L", "-Wl,", "-fuse-ld=")
                ? Kind.LINK
                : Kind.GENERAL;
    }

    private static Argument file(String name, String language) {
        if (!language.equals("none")) {
            return new Argument(
                    Language.named(language).isPresent() ? Kind.SOURCE : Kind.OTHER_SOURCE,
                    List.of("-x", language, name));
        }
        Kind other = name.matches(".*\\.(s|S|h|hh|hpp)") ? Kind.OTHER_SOURCE : Kind.LINK;
        return new Argument(Language.ofFile(name).isPresent() ? Kind.SOURCE : other, List.of(name));
    }

    private static Goal goalOf(List<Argument> all) {
        List<String> firstWords =
                all.stream().map(argument -> argument.words().getFirst()).toList();
        boolean hasInput = all.stream()
                .anyMatch(argument -> argument.kind() == Kind.SOURCE
                        || argument.kind() == Kind.OTHER_SOURCE
                        || (argument.kind() == Kind.LINK
                                && !argument.words().getFirst().matches("-[^l].*")));
        if (!hasInput
                || firstWords.stream()
                        .anyMatch(flag -> STOP_EARLY.contains(flag) || startsWithAny(flag, "-print-", "--print-"))) {
            return Goal.NO_CODE;
        }
        return firstWords.contains("-S") ? Goal.ASSEMBLY : firstWords.contains("-c") ? Goal.OBJECT : Goal.PROGRAM;
    }

    /** Of a two-letter flag, whether joined to it or not. */
    private static String valueOf(List<String> words) {
        return words.size() > 1 ? words.getLast() : words.getFirst().substring(2);
    }

    private static boolean startsWithAny(String word, String... prefixes) {
        return Stream.of(prefixes).anyMatch(word::startsWith);
    }

    private static Set<String> flags(String text) {
        return Set.of(text.split("\\s+"));
    }
}
