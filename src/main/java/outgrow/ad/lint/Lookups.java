package outgrow.ad.lint;

import java.util.List;
import java.util.Optional;
import outgrow.ad.edit.Edit;
import outgrow.ad.edit.SourceFile;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;
import outgrow.diagnostics.Encoding;

/** Calls of mathematical functions, whose new overloads are often found only through their arguments. */
final class Lookups {
    private Lookups() {}

    static void inspect(Inspection inspection, Call call) {
        Optional<Cursor> written = call.writtenName();
        if (!call.hasMathematicalName()
                || written.isEmpty()
                || call.arguments().stream().noneMatch(inspection.activity()::isValue)) {
            return;
        }
        Cursor name = written.orElseThrow();
        // In a macro, only the child that names a namespace shows a qualifier.
        boolean isQualified = name.text().contains("::")
                || name.children().stream()
                        .anyMatch(child -> child.is(Kind.OTHER) && !child.name().isEmpty());
        if (call.isMathematical() && isQualified) {
            inspection.report(
                    Check.LOOKUP,
                    name,
                    "a qualified call of '" + call.name() + "' will not find the overload for " + inspection.typeName(),
                    "Call it without the qualifier, after a using-declaration.",
                    unqualifying(inspection, call, name));
        } else if (!call.isMathematical()
                && !isQualified
                && call.callee().qualifiedName().contains("::")
                && call.template().isEmpty()) {
            inspection.report(
                    Check.LOOKUP,
                    name,
                    "'" + call.name() + "' will mean both '" + call.callee().qualifiedName()
                            + "' and the AD library's function",
                    "Qualify the call.",
                    List.of(Edit.replace(
                            name.span(), Encoding.encode(call.callee().qualifiedName()))));
        }
    }

    /** The declaration keeps the plain overloads: a bare {@code abs} may be the one for integers. */
    private static List<Edit> unqualifying(Inspection inspection, Call call, Cursor name) {
        Optional<Cursor> body = name.ancestors()
                .takeWhile(outer -> !outer.kind().isFunction())
                .filter(outer -> outer.is(Kind.BLOCK))
                .reduce((_, outer) -> outer);
        boolean wouldHide = body.stream()
                .flatMap(Cursor::subtree)
                .flatMap(node -> Call.of(node).stream())
                .anyMatch(other -> other.name().equals(call.name())
                        && !other.isMathematical()
                        && other.object().isEmpty()
                        && other.writtenName()
                                .filter(each -> each.text().contains("::"))
                                .isEmpty());
        Edit bare = Edit.replace(name.span(), call.name());
        boolean isTaken = name.ancestors()
                .filter(outer -> outer.kind().isFunction())
                .flatMap(Cursor::subtree)
                .anyMatch(local -> (local.is(Kind.VARIABLE) || local.is(Kind.PARAMETER))
                        && local.name().equals(call.name()));
        if (wouldHide || isTaken || !name.text().endsWith(call.name())) {
            return List.of();
        }
        if (body.isEmpty()) {
            return call.name().equals("abs") || inspection.ownNames().contains(call.name()) ? List.of() : List.of(bare);
        }
        Cursor block = body.orElseThrow();
        SourceFile file = inspection.fileOf(block.span());
        String declaration =
                "using " + (name.text().startsWith("::" + call.name()) ? "::" : "std::") + call.name() + ";";
        if (block.text().contains(declaration)
                && block.text().indexOf(declaration) + block.span().start()
                        < name.span().start()
                && block.children().stream()
                        .anyMatch(statement -> statement.text().equals(declaration))) {
            return List.of(bare);
        }
        int first = block.children().getFirst().span().start();
        String indent = file.text().substring(file.lineStart(first), first);
        boolean followsDirective = file.code()
                .substring(block.span().start(), Math.max(first, block.span().start()))
                .contains("#");
        return List.of(
                bare,
                indent.isBlank() && !followsDirective
                        ? Edit.insert(file.path(), first, declaration + file.lineEnd() + indent)
                        : Edit.insert(file.path(), block.span().start() + 1, " " + declaration));
    }
}
