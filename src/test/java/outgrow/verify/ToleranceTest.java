package outgrow.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static outgrow.verify.Tolerance.WholeNumbers.EXACT;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToleranceTest {
    private static final Tolerance TOLERANCE = new Tolerance(1e-6);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sum=1.0000001, n=3 | sum=1.0000002, n=3
        1.0D+00            | 0.99999999d0
        1e3                | 1000.0001
        100                | 99.999999
        .5kg               | 0.50000001kg
        1.0-2.0            | 1.0000001-2.0000001
        x =  0.0           | x = -0.0
        0                  | -0
        nan                | -nan
        NaN 1.0            | nan 1.0000001
        inf                | +Infinity
        """)
    void agree(String one, String other) {
        assertThat(TOLERANCE.firstMismatch(one, other, EXACT)).isEmpty();
        assertThat(TOLERANCE.firstMismatch(other, one, EXACT)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1.0                  | 1.00001
        1.0D+00              | 1.0D+01
        1.5                  | -1.5
        0.0                  | 1e-300
        nan                  | 1.0
        inf                  | -inf
        inf                  | 1e308
        18446744073709551614 | 18446744073709551615
        hash a1000000001e0   | hash a1000000002e0
        min 1.0              | max 1.0
        1.0 m                | 1.0 km
        1.0 2.0              | 1.0
        1 2                  | 12
        """)
    void differ(String one, String other) {
        assertThat(TOLERANCE.firstMismatch(one, other, EXACT)).isPresent();
        assertThat(TOLERANCE.firstMismatch(other, one, EXACT)).isPresent();
    }

    @Test
    void pointsAtTheNumber() {
        assertThat(TOLERANCE.firstMismatch("1.0 2.0 3.0", "1.00000001 2.5 3.5", EXACT))
                .hasValue(4);
    }
}
