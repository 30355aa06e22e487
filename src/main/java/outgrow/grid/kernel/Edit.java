package outgrow.grid.kernel;

import java.util.Iterator;
import java.util.List;
import outgrow.grid.source.Span;

/** New text for some tokens. */
public record Edit(Span span, String text) {
    /** On one line, without comments. The edits are in order. */
    public static String applied(Span span, List<Edit> edits) {
        StringBuilder result = new StringBuilder();
        Iterator<Edit> rest = edits.iterator();
        Edit next = rest.hasNext() ? rest.next() : null;
        for (int at = span.from(); at < span.to(); ) {
            result.append(at > span.from() && span.source().hasGapBefore(at) ? " " : "");
            if (next != null && next.span.from() == at) {
                result.append(next.text);
                at = next.span.to();
                next = rest.hasNext() ? rest.next() : null;
            } else {
                result.append(span.source().token(at++).text());
            }
        }
        return result.toString();
    }
}
