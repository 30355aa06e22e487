package outgrow.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended. */
public record Outcome(int status, String out, String err) {
    /** Returns what it printed. */
    public String expectSuccess() {
        assertThat(status)
                .as("exit status, with this on standard error:%n%s%s", err, out)
                .isZero();
        return out;
    }

    /** A shell's status for a signal is above 128. MPICH's launcher has the number of one of the job's signals instead. */
    public void expectStatus(int expected) {
        if (expected > 128 && (out + err).contains("BAD TERMINATION")) {
            assertThat(status).as(err).isPositive();
        } else {
            assertThat(status).as(err).isEqualTo(expected);
        }
    }
}
