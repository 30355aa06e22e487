package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import outgrow.ad.edit.Edit;
import outgrow.ad.edit.Project;
import outgrow.ad.edit.Source;
import outgrow.ad.edit.SourceFile;
import outgrow.clang.Cursor;
import outgrow.clang.Span;
import outgrow.clang.Unit;
import outgrow.diagnostics.Encoding;

/** What the checks need while they walk one unit, or one instance of a template in it. {@code ownNames} are those that the project declares outside functions. */
record Inspection(
        Project project,
        Source source,
        Unit unit,
        Alias alias,
        Activity activity,
        List<Span> macros,
        Set<String> ownNames,
        Facts facts) {
    static final String SUPPORT = "outgrow::ad::";

    private static final String IN_MACRO = " It is in a macro, so it is left to you.";

    Inspection within(Instance instance) {
        return new Inspection(project, source, unit, alias, new Activity(alias, instance), macros, ownNames, facts);
    }

    boolean owns(Cursor cursor) {
        return !cursor.isInSystemHeader() && project.owns(cursor.point().file());
    }

    SourceFile fileOf(Span span) {
        return facts.files.computeIfAbsent(span.file(), path -> SourceFile.of(path, unit.textOf(path)));
    }

    /** In quotes, and shortened. */
    String quote(Cursor expression) {
        String text = Encoding.decode(expression.text()).replaceAll("\\s+", " ");
        return "'" + (text.length() > 40 ? text.substring(0, 37) + "..." : text) + "'";
    }

    String typeName() {
        return "'" + alias.name() + "'";
    }

    void report(Check check, Cursor at, String message, String remedy, List<Edit> edits) {
        findingAt(check, at, message, remedy, edits).ifPresent(facts.findings::add);
    }

    /** For a finding that is mended by changing the declarations of a subject. */
    void reportAbout(String subject, Check check, Cursor at, String message, String remedy, List<Edit> unwrapping) {
        findingAt(check, at, message, remedy, unwrapping)
                .ifPresent(finding -> facts.waiting.add(new Facts.Waiting(finding, subject, finding.edits())));
    }

    private Optional<Finding> findingAt(Check check, Cursor at, String message, String remedy, List<Edit> edits) {
        if (!project.owns(at.span().file())) {
            return Optional.empty();
        }
        fileOf(at.span());
        boolean editable = isWritten(at) && edits.stream().allMatch(edit -> isOutsideMacros(edit.span()));
        return Optional.of(new Finding(
                check, at.span(), message, editable ? remedy : remedy + IN_MACRO, editable ? edits : List.of()));
    }

    /** Whether a node is no part of a macro's use. It may be all of one. */
    private boolean isWritten(Cursor node) {
        Span span = node.span();
        return macros.stream()
                .filter(use -> use.contains(span))
                .allMatch(use -> use.equals(span)
                        && node.writtenParent()
                                .filter(parent -> parent.span().start() < span.start())
                                .isPresent());
    }

    /** Brackets may stand beside a macro, and nothing may replace one. */
    boolean isOutsideMacros(Span span) {
        return project.owns(span.file())
                && macros.stream()
                        .noneMatch(use ->
                                use.file().equals(span.file()) && use.start() < span.end() && span.start() < use.end());
    }

    List<Edit> unwrap(Cursor expression) {
        return call(SUPPORT + "value", expression);
    }

    /** Makes an expression the argument of a function. */
    List<Edit> call(String function, Cursor expression) {
        return Edit.around(expression.span(), Encoding.encode(function) + "(", ")");
    }

    /** Converts an expression to the alias. None if it has no name there. */
    List<Edit> convert(Cursor expression) {
        Set<String> parameters = activity.instance().active().stream()
                .filter(name -> !name.equals(Instance.NAMELESS))
                .collect(Collectors.toSet());
        return parameters.size() == 1
                ? call(parameters.iterator().next(), expression)
                : parameters.isEmpty() && alias.isKnownAt(expression.span())
                        ? call(alias.name(), expression)
                        : List.of();
    }

    /** Puts one of outgrow_ad.h's functions in the place of the callee. */
    List<Edit> redirect(Call call, String function) {
        return call.writtenName()
                .map(name -> List.of(Edit.replace(name.span(), SUPPORT + function)))
                .orElse(List.of());
    }
}
