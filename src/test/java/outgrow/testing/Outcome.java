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

    /** Of a failure. MPICH's launcher may give a signal's number instead, even that with which it ended the other ranks. */
    public void expectStatus(int expected) {
        if ((out + err).contains("BAD TERMINATION")) {
            assertThat(status).as(err).isPositive();
        } else {
            assertThat(status).as(err).isEqualTo(expected);
        }
    }
}
