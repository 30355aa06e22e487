package outgrow.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputFileTest {
    private static final String TEXT = "# \u00c5land, 20 \u00b0C\n\n\tdepth = 1\n";

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "ISO-8859-1, false"})
    void readsTheSameHoweverItWasSaved(String charset, boolean marked, @TempDir Path directory) throws IOException {
        InputFile file = new InputFile(directory.resolve("saved"), "");
        for (String saved : List.of(TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", "\r"), TEXT.strip())) {
            Files.writeString(file.path(), (marked ? "\ufeff" : "") + saved, Charset.forName(charset));
            assertThat(file.text()).isEqualTo(TEXT);
            assertThat(Encoding.decode(file.bytes()).strip()).isEqualTo(TEXT.strip());
        }
    }

    @Test
    void refusesBinaryDataWithoutReadingItAll() {
        assertThatThrownBy(() -> new InputFile(Path.of("/dev/zero"), "Name a table.").text())
                .hasMessageContainingAll("/dev/zero is not text", "save it as UTF-8", "Name a table.");
    }
}
