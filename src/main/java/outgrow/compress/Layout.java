package outgrow.compress;

import java.util.List;
import outgrow.diagnostics.Failure;

/** The type and shape of a raw array, as the user wrote them. */
public record Layout(String type, String shape) {
    ElementType element() {
        return ElementType.named(type);
    }

    long[] lengths() {
        List<String> parts = List.of(shape.strip().split("\\s*[x,]\\s*", -1));
        if (parts.size() > Codec.MAX_RANK
                || !parts.stream().allMatch(part -> part.matches("[1-9]\\d{0,11}"))
                || parts.stream().mapToDouble(Double::parseDouble).reduce(1, (a, b) -> a * b) > 1e13) {
            throw Failure.misuse(
                    "'" + shape + "' is not a shape",
                    "Give 1 to 5 lengths, the slowest first, as in 12x180x360; at most 1e13 values.");
        }
        return parts.stream().mapToLong(Long::parseLong).toArray();
    }
}
