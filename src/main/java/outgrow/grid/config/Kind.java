package outgrow.grid.config;

import java.util.List;
import java.util.Optional;
import outgrow.grid.config.Grid.Location;

/** Fields of one kind have the same points. {@code dimensions} are in their natural order. */
public record Kind(Optional<Location> location, List<String> dimensions) {
    @Override
    public String toString() {
        return location.map(at -> at.name() + " ").orElse("") + "(" + String.join(", ", dimensions) + ")";
    }
}
