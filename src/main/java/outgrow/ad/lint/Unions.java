package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.ad.edit.Edit;
import outgrow.ad.edit.SourceFile;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.clang.Span;

/** A union with a value becomes a struct, unless the program reads one member's bytes as another's. */
final class Unions {
    static final String PUNNED =
            "One member seems to be read as another. Use outgrow::ad::value and memcpy for that, and make the union a struct.";

    private static final Pattern KEYWORD = Pattern.compile("\\bunion\\b");
    private static final Set<Kind> BRANCHES = Set.of(Kind.IF, Kind.SWITCH, Kind.CONDITIONAL);

    private Unions() {}

    static void inspect(Inspection inspection, Cursor node) {
        if (node.is(Kind.UNION)) {
            declared(inspection, node);
        } else if (node.is(Kind.TYPE_NAME)) {
            node.referenced()
                    .filter(named -> named.is(Kind.UNION))
                    .ifPresent(union -> mentioned(inspection, node, union));
        } else if (node.is(Kind.MEMBER)) {
            unionOf(node).ifPresent(union -> used(inspection, node, union));
        } else if (node.is(Kind.LIST)
                && !node.operands().isEmpty()
                && node.type()
                        .canonical()
                        .declaration()
                        .filter(type -> type.is(Kind.UNION))
                        .isPresent()) {
            node.type().fields().stream()
                    .limit(1)
                    .forEach(first -> inspection.facts().membersWritten.add(first.id()));
        } else if (node.is(Kind.MEMBER_NAME)) {
            node.referenced()
                    .ifPresent(field -> inspection.facts().membersWritten.add(field.id()));
        }
    }

    private static void declared(Inspection inspection, Cursor union) {
        if (!inspection.activity().embedsValue(union.type())) {
            return;
        }
        List<Edit> edits =
                union.isAnonymousRecord() ? dissolving(inspection, union) : renaming(inspection, union.span());
        if (edits.isEmpty() || !edits.stream().allMatch(edit -> inspection.isOutsideMacros(edit.span()))) {
            inspection.facts().obstacles.put(union.id(), "Give each member storage of its own.");
        }
        // As in a vector that is both x, y, z and an array.
        if (union.type().fields().stream()
                        .filter(field -> inspection.activity().isValues(field.type(), false)
                                && !field.type().isFloating())
                        .count()
                > 1) {
            inspection.facts().obstacles.put(union.id(), PUNNED);
        }
        inspection.facts().change(union.id(), edits);
        if (union.isDefinition()) {
            inspection.reportAbout(
                    union.id(),
                    Check.UNION,
                    union,
                    "this union has a member of " + inspection.typeName() + ", whose constructor it will not run",
                    "Give each member storage of its own.",
                    List.of());
        }
    }

    private static List<Edit> renaming(Inspection inspection, Span span) {
        return inspection.fileOf(span).find(KEYWORD, span).stream()
                .limit(1)
                .map(word -> Edit.replace(word, "struct"))
                .toList();
    }

    /** GCC allows no constructors in an anonymous struct. A line that would be left blank goes too. */
    private static List<Edit> dissolving(Inspection inspection, Cursor union) {
        SourceFile file = inspection.fileOf(union.span());
        Matcher opening = Pattern.compile("union\\s*\\{")
                .matcher(file.code())
                .region(union.span().start(), union.span().end());
        Matcher closing = Pattern.compile("}\\s*;")
                .matcher(file.code())
                .region(Math.max(0, union.span().end() - 1), file.code().length());
        if (!opening.lookingAt() || !closing.lookingAt()) {
            return List.of();
        }
        return Stream.of(opening, closing)
                .map(part -> {
                    String line = file.lineAround(part.start());
                    int start = file.lineStart(part.start());
                    boolean alone = line.strip().equals(part.group())
                            && file.text().startsWith(file.lineEnd(), start + line.length());
                    return Edit.replace(
                            alone
                                    ? union.span()
                                            .part(
                                                    start,
                                                    start
                                                            + line.length()
                                                            + file.lineEnd().length())
                                    : union.span().part(part.start(), part.end()),
                            "");
                })
                .toList();
    }

    /** As in {@code union cell c;}. */
    private static void mentioned(Inspection inspection, Cursor name, Cursor union) {
        if (inspection.owns(name)) {
            SourceFile file = inspection.fileOf(name.span());
            Span before = name.span()
                    .part(file.lineStart(name.span().start()), name.span().start());
            file.find(Pattern.compile("\\bunion(?=\\s+(\\w+::)*" + Pattern.quote(union.name()) + "\\b)"), before)
                    .forEach(word -> inspection.facts().change(union.id(), List.of(Edit.replace(word, "struct"))));
        }
    }

    private static Optional<Cursor> unionOf(Cursor member) {
        return member.referenced()
                .filter(field -> field.is(Kind.FIELD))
                .flatMap(Cursor::owner)
                .filter(owner -> owner.is(Kind.UNION));
    }

    /** A read that depends on no branch must be of the member that the function wrote last. */
    private static void used(Inspection inspection, Cursor member, Cursor union) {
        String id = member.referenced().orElseThrow().id();
        if (isWritten(member)) {
            inspection.facts().membersWritten.add(id);
            return;
        }
        inspection.facts().membersRead.put(id, union.id());
        Optional<Cursor> lastWrite = Assignments.functionAround(member).stream()
                .flatMap(Cursor::subtree)
                .filter(other -> other.is(Kind.MEMBER)
                        && isWritten(other)
                        && assignmentOf(other).span().end() <= member.span().start())
                .filter(other -> unionOf(other)
                                .filter(same -> same.id().equals(union.id()))
                                .isPresent()
                        && objectOf(other).equals(objectOf(member)))
                .reduce((_, later) -> later);
        if (lastWrite.filter(other -> !other.name().equals(member.name())).isPresent()
                && member.ancestors().noneMatch(outer -> BRANCHES.contains(outer.kind()))) {
            inspection.facts().obstacles.put(union.id(), PUNNED);
        }
    }

    private static String objectOf(Cursor member) {
        return member.text().replaceFirst("\\w+$", "");
    }

    /** The first expression around a member that does more than choose a part of it. */
    private static Cursor assignmentOf(Cursor member) {
        return member.ancestors()
                .filter(outer -> !Set.of(Kind.IMPLICIT, Kind.PARENTHESES, Kind.SUBSCRIPT, Kind.MEMBER)
                        .contains(outer.kind()))
                .findFirst()
                .orElse(member);
    }

    private static boolean isWritten(Cursor member) {
        Cursor outer = assignmentOf(member);
        return outer.is(Kind.BINARY)
                && outer.operator().equals("=")
                && outer.operands().getFirst().span().contains(member.span());
    }
}
