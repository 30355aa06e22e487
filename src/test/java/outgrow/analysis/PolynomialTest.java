package outgrow.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Operator;

class PolynomialTest {
    private final Counter i = new Counter();
    private final Counter n = new Counter();

    /** A polynomial, and its value for i = 3 and n = -5. */
    private record Sample(Polynomial polynomial, long value) {}

    private Sample sample(Random random, int depth) {
        if (depth == 0) {
            long number = random.nextInt(9) - 4L;
            return switch (random.nextInt(3)) {
                case 0 -> new Sample(Polynomial.of(i), 3);
                case 1 -> new Sample(Polynomial.of(n), -5);
                default -> new Sample(Polynomial.of(number), number);
            };
        }
        Sample a = sample(random, depth - 1);
        Sample b = sample(random, depth - 1);
        return switch (random.nextInt(3)) {
            case 0 -> new Sample(a.polynomial.plus(b.polynomial), a.value + b.value);
            case 1 -> new Sample(a.polynomial.minus(b.polynomial), a.value - b.value);
            default -> new Sample(a.polynomial.times(b.polynomial), a.value * b.value);
        };
    }

    @Test
    void substitutionAgreesWithArithmetic() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            Sample sample = sample(random, 3);
            Polynomial evaluated =
                    sample.polynomial.substitute(i, Polynomial.of(3)).substitute(n, Polynomial.of(-5));
            assertThat(evaluated.asNumber()).hasValue(sample.value);
        }
    }

    @Test
    void onlyALinearTermHasASlope() {
        Polynomial row = Polynomial.of(i).plus(1).times(Polynomial.of(n).plus(2));
        assertThat(row.slopeIn(i)).isEqualTo(Polynomial.of(n).plus(2));
        assertThat(row.times(Polynomial.of(i)).slopeIn(i).isKnown()).isFalse();
        assertThat(row.apply(Operator.REMAINDER, Polynomial.of(n)).slopeIn(i).isKnown())
                .isFalse();
    }

    @Test
    void anUnknownNeverCancels() {
        assertThat(Polynomial.UNKNOWN.minus(Polynomial.UNKNOWN).isKnown()).isFalse();
    }

    @Test
    void aLongHashFunctionBecomesUnknownInsteadOfHuge() {
        Polynomial hash = Polynomial.of(i);
        for (int round = 0; round < 100; round++) {
            hash = hash.apply(Operator.XOR, hash.apply(Operator.SHIFT_RIGHT, Polynomial.of(7)));
        }
        assertThat(hash.isKnown()).isFalse();
    }
}
