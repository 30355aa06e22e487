package outgrow.explain;

import static java.util.stream.Collectors.joining;

import outgrow.diagnostics.Place;
import outgrow.report.Json;

/** The forms in which an explanation is printed. */
public enum Format {
    TEXT,
    JSON,
    /** As a compiler prints them, for editors. */
    REMARKS;

    public String render(Explanation explanation) {
        return switch (this) {
            case TEXT -> Listing.of(explanation);
            case JSON -> Json.write(explanation);
            case REMARKS ->
                Annotation.of(explanation).stream().map(Format::remarkOf).collect(joining());
        };
    }

    private static String remarkOf(Annotation annotation) {
        Place place = annotation.place();
        String label = switch (annotation.kind()) {
            case PLAIN, ARRAY -> "";
            case SLOW -> "slow: ";
            case SLOW_ONCE -> "slow, but not in a loop: ";
            case MPI -> "in MPI: ";
        };
        return new Place(Annotation.shortened(place.file()), place.line(), Math.max(1, place.column())) + ": remark: "
                + label + annotation.text() + "\n";
    }
}
