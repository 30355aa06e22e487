package outgrow.ad.lint;

import java.util.List;
import java.util.regex.Pattern;
import outgrow.ad.edit.Edit;
import outgrow.clang.Cursor;
import outgrow.clang.Kind;

/** No AD type is a literal type, and a constant has no derivative to lose. */
final class Constants {
    private static final Pattern CONSTEXPR = Pattern.compile("(?s).*\\bconstexpr\\b.*");

    private Constants() {}

    static void inspect(Inspection inspection, Cursor node) {
        if (!node.is(Kind.VARIABLE)
                || !inspection.activity().isValues(node.type(), false)
                || !CONSTEXPR.matcher(node.textBeforeName()).matches()) {
            return;
        }
        String plain = Activity.withoutArrays(node.type()).canonical().spelling();
        List<Edit> edits = node.children().stream()
                .filter(name -> name.is(Kind.TYPE_NAME)
                        && inspection.alias().names().test(name.type())
                        && !node.textBeforeName().contains("::"))
                .map(name -> Edit.replace(name.span(), plain))
                .toList();
        inspection.report(
                Check.CONSTANT,
                node,
                "'" + node.name() + "' is constexpr, which " + inspection.typeName() + " will not allow",
                "Make it a plain number, or const.",
                edits);
    }
}
