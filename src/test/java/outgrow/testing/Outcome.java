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
}
