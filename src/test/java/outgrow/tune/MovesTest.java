package outgrow.tune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import outgrow.grid.Choices;
import outgrow.grid.config.Layout;
import outgrow.grid.config.Loops;

class MovesTest {
    private static final List<String> LONG_ROWS = List.of("y", "x");

    private static int cost(Setting setting) {
        boolean fused = setting.loops().fuseAll();
        return setting.loops().order().equals(LONG_ROWS) ? (fused ? 11 : 10) : (fused ? 4 : 8);
    }

    @Test
    void fusionThatPaysOnlyInAnotherOrderIsFound() {
        Setting best = new Setting(
                "as given",
                new Layout(LONG_ROWS, Map.of(), false, List.of()),
                new Loops(LONG_ROWS, Map.of(), true, false, List.of()));
        for (var round : new Moves(new Choices(Set.of(Set.copyOf(LONG_ROWS)), List.of(), false, List.of())).rounds()) {
            best = Stream.concat(Stream.of(best), round.apply(best).stream())
                    .min(Comparator.comparingInt(MovesTest::cost))
                    .orElseThrow();
        }
        assertThat(cost(best)).isEqualTo(4);
    }
}
