package outgrow.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;

/** Headless Chromium, with no use of the network. */
public final class Browser {
    private Browser() {}

    /** The page's body once its scripts have run, without them. A script that fails, fails the test. */
    public static String bodyOf(Shell shell, Path page) {
        assumeTrue(shell.run("sh", "-c", "command -v chromium").status() == 0, "Chromium is not installed");
        Outcome outcome = shell.run(
                "chromium",
                List.of(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking"),
                List.of("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
                System.getProperty("user.name").equals("root") ? List.of("--no-sandbox") : List.of(),
                List.of(
                        "--user-data-dir=" + shell.directory().resolve("browser"),
                        "--enable-logging=stderr",
                        "--dump-dom"),
                page.toUri());
        assertThat(outcome.err()).doesNotContain("Uncaught");
        return outcome.expectSuccess().replaceAll("(?s)<script>.*?</script>", "");
    }
}
