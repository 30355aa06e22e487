package outgrow.profile;

import java.util.List;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.profile.model.Device;

/** Variables that the user imagines in another memory. */
public record Placement(List<String> variables, Device device) {
    /** From {@code u,v=pcram}. */
    public static Placement parse(String text) {
        String[] sides = text.split("=", 2);
        if (sides.length < 2 || sides[0].isBlank() || sides[1].isBlank()) {
            throw Failure.misuse(
                    "--place " + text + " is not valid", "Give variables and a memory, as in --place u,v=pcram.");
        }
        return new Placement(
                Stream.of(sides[0].split(",")).map(String::strip).toList(), Device.named(sides[1].strip()));
    }

    @Override
    public String toString() {
        return String.join(", ", variables) + " in " + device.name();
    }
}
