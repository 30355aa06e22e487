package outgrow.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EffortTest {
    @ParameterizedTest(name = "run {0}")
    @ValueSource(ints = {0, 1, 2, 3})
    void oneDisturbedRunDoesNotLetTheCostOfACallIntoTheFigure(int disturbed) {
        double each = 1e-6;
        double call = 3e-5;
        AtomicInteger runs = new AtomicInteger();
        Figure figure = Effort.QUICK.time(
                repetitions -> (runs.getAndIncrement() == disturbed ? 0.01 : call) + repetitions * each);
        assertThat(figure.best()).isBetween(each, 1.05 * each);
    }
}
