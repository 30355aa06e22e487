package outgrow.ad.lint;

import java.util.List;
import outgrow.ad.edit.Edit;
import outgrow.clang.Span;

/** {@code edits} mend it, all or none. There are none if a person must, and {@code remedy} says how either way. */
public record Finding(Check check, Span span, String message, String remedy, List<Edit> edits) {
    Finding without(String reason) {
        return new Finding(check, span, message, reason, List.of());
    }

    Finding with(String otherRemedy, List<Edit> otherEdits) {
        return new Finding(check, span, message, otherRemedy, otherEdits);
    }
}
