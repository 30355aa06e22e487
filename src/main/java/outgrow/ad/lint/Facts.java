package outgrow.ad.lint;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import outgrow.ad.edit.Edit;
import outgrow.ad.edit.SourceFile;
import outgrow.ad.edit.Suppressions;
import outgrow.clang.Span;

/**
 * What the sources show together. Whether a variable can be given the new type, or a union be dissolved, depends on all
 * of them, so such findings wait here. A subject is a variable, a parameter, a result or a union.
 */
final class Facts {
    /** {@code unwrapping} would mend it by dropping the derivative. */
    record Waiting(Finding finding, String subject, List<Edit> unwrapping) {}

    final List<Finding> findings = new ArrayList<>();
    final List<Waiting> waiting = new ArrayList<>();
    final Map<Path, SourceFile> files = new HashMap<>();

    /** For each subject, the edits that change all its declarations. */
    final Map<String, Set<Edit>> changes = new HashMap<>();

    /** Why a subject must stay as it is. */
    final Map<String, String> obstacles = new HashMap<>();

    /** Subjects that are only written to a file, where no derivative is missed. */
    final Set<String> outputs = new HashSet<>();

    /** The function that each parameter and result belongs to, and the functions that have a body. */
    final Map<String, String> functions = new HashMap<>();

    final Set<String> defined = new HashSet<>();

    /** The template that each subject is in, and the templates that are also used without the alias. */
    final Map<String, Span> templates = new HashMap<>();

    final Set<Span> plainTemplates = new HashSet<>();

    /** The union of each member that is read, and the members that are written. */
    final Map<String, String> membersRead = new HashMap<>();

    final Set<String> membersWritten = new HashSet<>();

    final Set<String> candidates = new TreeSet<>();
    boolean hasAlias;

    void change(String subject, List<Edit> edits) {
        changes.computeIfAbsent(subject, _ -> new LinkedHashSet<>()).addAll(edits);
    }

    void add(Facts other) {
        findings.addAll(other.findings);
        waiting.addAll(other.waiting);
        files.putAll(other.files);
        other.changes.forEach((subject, edits) -> change(subject, List.copyOf(edits)));
        obstacles.putAll(other.obstacles);
        outputs.addAll(other.outputs);
        functions.putAll(other.functions);
        templates.putAll(other.templates);
        plainTemplates.addAll(other.plainTemplates);
        defined.addAll(other.defined);
        membersRead.putAll(other.membersRead);
        membersWritten.addAll(other.membersWritten);
        candidates.addAll(other.candidates);
        hasAlias |= other.hasAlias;
    }

    /** Each once, in the order of the files, without those that a comment silences. */
    List<Finding> conclusions() {
        membersRead.forEach((member, union) -> {
            if (!membersWritten.contains(member)) {
                obstacles.putIfAbsent(union, Unions.PUNNED);
            }
        });
        Map<Path, Suppressions> suppressions = new HashMap<>();
        Map<List<Object>, Finding> distinct = new LinkedHashMap<>();
        Stream.concat(findings.stream(), waiting.stream().map(this::decide))
                .filter(finding -> !suppressions
                        .computeIfAbsent(
                                finding.span().file(),
                                path -> new Suppressions(Objects.requireNonNull(files.get(path))))
                        .silence(finding.check().id(), finding.span().start()))
                .forEach(finding -> distinct.putIfAbsent(List.of(finding.check(), finding.span()), finding));
        return distinct.values().stream()
                .sorted(Comparator.<Finding, Path>comparing(
                                finding -> finding.span().file())
                        .thenComparingInt(finding -> finding.span().start())
                        .thenComparing(Finding::check))
                .toList();
    }

    private Finding decide(Waiting each) {
        Finding finding = each.finding();
        String function = functions.get(each.subject());
        if (function != null && !defined.contains(function)) {
            return new Finding(
                    Check.LIBRARY,
                    finding.span(),
                    finding.message() + ", and none of these sources defines the function",
                    "Add its source to the command. If it is a library's, " + Libraries.AT_THE_BORDER,
                    List.of());
        }
        if (obstacles.containsKey(each.subject())) {
            return finding.without(Objects.requireNonNull(obstacles.get(each.subject())));
        }
        if (plainTemplates.contains(templates.get(each.subject()))) {
            return finding.without(
                    "The template has other uses too, so choose a type that suits them all, such as its parameter.");
        }
        if (outputs.contains(each.subject())) {
            return finding.with(
                    "It is only written out, so take the plain value with outgrow::ad::value.", each.unwrapping());
        }
        return finding.with(finding.remedy(), List.copyOf(changes.getOrDefault(each.subject(), Set.of())));
    }
}
