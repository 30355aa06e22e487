package outgrow.diagnostics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/**
 * A file that the user has named. Its text reads the same with any line ends, in UTF-8, Latin-1, or UTF-16 with a byte-order
 * mark. {@code remedy} says what to name in place of one that cannot be read.
 */
public record InputFile(Path path, String remedy) {
    private static final int SNIFFED_BYTES = 512;

    public void require() {
        if (!Files.exists(path)) {
            throw unreadable("it does not exist");
        } else if (Files.isDirectory(path)) {
            throw unreadable("it is a directory");
        } else if (!Files.isReadable(path)) {
            throw unreadable("permission denied");
        }
    }

    /** Each line ends with a line feed. */
    public String text() {
        StringBuilder text = new StringBuilder();
        forEachLine((line, _) -> text.append(line).append('\n'));
        return text.toString();
    }

    /** Lines count from 1. A large file of another kind is refused at its start. */
    public void forEachLine(ObjLongConsumer<String> visit) {
        require();
        try (PushbackInputStream stream = new PushbackInputStream(Files.newInputStream(path), SNIFFED_BYTES)) {
            byte[] start = stream.readNBytes(SNIFFED_BYTES);
            stream.unread(start);
            boolean wide = isWide(start);
            if (!wide && new String(start, ISO_8859_1).contains("\0")) {
                throw Failure.of(path + " is not text", "If it is the right file, save it as UTF-8. " + remedy);
            }
            BufferedReader lines = new BufferedReader(new InputStreamReader(stream, wide ? UTF_16 : ISO_8859_1));
            long number = 1;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                visit.accept(wide ? line : Encoding.decode(line), number++);
            }
        } catch (IOException e) {
            throw unreadable(Failure.reasonFor(e));
        }
    }

    /** For text that goes on to a compiler: a character for each byte, and UTF-8 in place of UTF-16. */
    public String bytes() {
        require();
        try {
            byte[] all = Files.readAllBytes(path);
            return new String(isWide(all) ? new String(all, UTF_16).getBytes(UTF_8) : all, ISO_8859_1)
                    .replaceFirst("^" + Encoding.BYTE_ORDER_MARK, "")
                    .replaceAll("\r\n?", "\n");
        } catch (IOException e) {
            throw unreadable(Failure.reasonFor(e));
        }
    }

    private static boolean isWide(byte[] start) {
        return start.length >= 2 && new String(start, 0, 2, ISO_8859_1).matches("\\xFF\\xFE|\\xFE\\xFF");
    }

    private Failure unreadable(String reason) {
        return Failure.misuse("cannot read " + path + ": " + reason, remedy);
    }
}
