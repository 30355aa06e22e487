package outgrow.ad.edit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;
import outgrow.clang.Unit;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;

/** {@code outgrow ad alias}: puts a name in place of {@code double}, and declares it in a header. */
public final class Aliasing {
    public record Result(Draft draft, int replaced) {}

    private static final String CHECK = "ad-alias";
    private static final Pattern DOUBLE = Pattern.compile("\\bdouble\\b");

    /** Where the word is part of another type, or is in a place that no class can take. */
    private static final Pattern NOT_A_VALUE = Pattern.compile(
            "\\b(long|_Complex|__complex__|operator|constexpr)\\s+((const|volatile|static|inline)\\s+)*double\\b"
                    + "|\\bdouble\\s+(long|_Complex|__complex__)\\b|(\\bduration|\\batomic|_distribution)\\s*<\\s*double\\b");

    /** What one source shows. Declarations of functions are by id. */
    private record Survey(Map<Path, SourceFile> files, Map<Span, String> declared, Set<String> defined) {}

    private Aliasing() {}

    /** What is declared {@code extern "C"} belongs to a library and keeps its types, unless it is a function that a source defines. */
    public static Result introduce(Project project, String name, Path header) {
        if (!name.matches("[A-Za-z_]\\w*") || name.equals("double")) {
            throw Failure.misuse("'" + name + "' cannot name a type", "Give a plain name, such as real_t.");
        }
        Path place =
                Project.realPathOf(header.toAbsolutePath().resolveSibling("")).resolve(header.getFileName());
        Survey all = new Survey(new TreeMap<>(), new HashMap<>(), new HashSet<>());
        for (Survey one : project.inspect(new Draft(), (source, unit) -> survey(project, source, unit))) {
            all.files().putAll(one.files());
            all.declared().putAll(one.declared());
            all.defined().addAll(one.defined());
        }
        boolean exists = Files.exists(place);
        refuseClashes(all, name, place, exists);
        all.files().remove(place);
        List<Span> foreign = all.declared().keySet().stream()
                .filter(span -> !all.defined().contains(all.declared().get(span)))
                .toList();
        List<Edit> edits = new ArrayList<>();
        int replaced = 0;
        for (SourceFile file : all.files().values()) {
            List<Span> words = wordsToReplace(file, foreign);
            words.forEach(word -> edits.add(Edit.replace(word, name)));
            words.stream()
                    .limit(1)
                    .forEach(first -> file.including(
                                    Encoding.encode(file.path()
                                            .resolveSibling("")
                                            .relativize(place)
                                            .toString()),
                                    first.start())
                            .ifPresent(edits::add));
            replaced += words.size();
        }
        Draft draft = new Draft();
        draft.apply(edits, all.files());
        if (!exists && replaced > 0) {
            draft.create(
                    place,
                    "#pragma once\n\n// For derivatives, include an AD library here and name its type instead.\ntypedef double "
                            + name + ";\n");
        }
        // A header that is only in memory is not found through "..".
        Draft trial = new Draft();
        trial.apply(
                edits.stream()
                        .map(edit -> edit.span().length() > 0 || exists
                                ? edit
                                : new Edit(edit.span(), "typedef double " + name + ";\n", edit.order()))
                        .toList(),
                all.files());
        project.inspect(trial, (_, _) -> true);
        return new Result(draft, replaced);
    }

    private static List<Span> wordsToReplace(SourceFile file, List<Span> foreign) {
        List<Span> kept = Stream.concat(foreign.stream(), file.find(NOT_A_VALUE, file.whole()).stream())
                .toList();
        Suppressions suppressions = new Suppressions(file);
        return file.find(DOUBLE, file.whole()).stream()
                .filter(word -> kept.stream().noneMatch(span -> span.contains(word))
                        && !suppressions.silence(CHECK, word.start()))
                .toList();
    }

    /** The name may be in use only if an earlier run has declared it. */
    private static void refuseClashes(Survey all, String name, Path header, boolean exists) {
        Pattern word = Pattern.compile("(?<![\\w.>])" + name + "\\b");
        if (exists
                && !word.matcher(new InputFile(header, "Choose another file with --header.").bytes())
                        .find()) {
            throw Failure.misuse(
                    Project.shown(header) + " exists, and does not declare " + name,
                    "Choose another file with --header.");
        }
        for (SourceFile file : exists ? List.<SourceFile>of() : all.files().values()) {
            file.find(word, file.whole()).stream().findFirst().ifPresent(use -> {
                throw Failure.misuse(
                        "'" + name + "' already means something at " + Project.shown(file.path()) + ":"
                                + file.lineAt(use.start()),
                        "Choose another name, or give the header that declares it with --header.");
            });
        }
    }

    private static Survey survey(Project project, Source source, Unit unit) {
        Survey survey = new Survey(new HashMap<>(), new HashMap<>(), new HashSet<>());
        List<Cursor> own = unit.root().children().stream()
                .filter(top -> !top.isInSystemHeader())
                .toList();
        Stream.concat(
                        Stream.of(source.file()),
                        own.stream().map(top -> top.span().file()))
                .filter(project::owns)
                .forEach(file -> survey.files().computeIfAbsent(file, _ -> SourceFile.of(file, unit.textOf(file))));
        own.forEach(top -> noteFunctions(top, survey));
        return survey;
    }

    private static void noteFunctions(Cursor declaration, Survey survey) {
        if (declaration.is(Kind.FUNCTION) && declaration.isDefinition()) {
            survey.defined().add(declaration.id());
        } else if (declaration
                .parent()
                .filter(parent -> parent.is(Kind.LINKAGE))
                .isPresent()) {
            survey.declared().put(declaration.span(), declaration.id());
        } else if (declaration.is(Kind.NAMESPACE) || declaration.is(Kind.LINKAGE)) {
            declaration.children().forEach(child -> noteFunctions(child, survey));
        }
    }
}
