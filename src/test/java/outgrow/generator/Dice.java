package outgrow.generator;

import java.util.List;
import java.util.SplittableRandom;

/** Choices that depend on nothing but a seed. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String among(String... choices) {
        return among(List.of(choices));
    }

    /** An unsigned literal, so nothing overflows, and an odd one, so a wrong factor gives a wrong product. */
    String factor() {
        return (2 * between(1, 60) + 1) + "u";
    }
}
