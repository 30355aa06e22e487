package outgrow.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** A locale with a decimal comma. It is compiled once, since few machines have it installed. */
public final class German {
    private static final String NAME = "de_DE.UTF-8";
    private static final Path LOCALES = Shell.BUILT.resolve("locales");

    private German() {}

    public static synchronized Shell of(Shell shell) {
        assumeTrue(Files.exists(Path.of("/usr/share/i18n/locales/de_DE")), "Debian's locales is not installed");
        if (!Files.exists(LOCALES.resolve(NAME).resolve("LC_NUMERIC"))) {
            Shell.in(LOCALES)
                    .run("localedef", "-i", "de_DE", "-f", "UTF-8", LOCALES.resolve(NAME))
                    .expectSuccess();
        }
        return shell.with("LOCPATH", LOCALES).with("LC_ALL", NAME);
    }
}
