package outgrow.diagnostics;

import java.util.Optional;

/** What is wrong, where, and what to do about it. */
public record Problem(Optional<Place> place, String cause, String remedy) {
    public static Problem at(Place place, String cause, String remedy) {
        return new Problem(Optional.of(place), cause, remedy);
    }

    public static Problem of(String cause, String remedy) {
        return new Problem(Optional.empty(), cause, remedy);
    }

    /** In the form of a compiler's message, which editors can follow. */
    @Override
    public String toString() {
        return place.map(Place::toString).orElse("outgrow") + ": error: " + cause + "\n  " + remedy;
    }
}
