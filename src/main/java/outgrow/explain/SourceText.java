package outgrow.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a source as a compiler counts its lines, whatever editor wrote it. */
public final class SourceText {
    private SourceText() {}

    /** What is not UTF-8 is taken for Latin-1. Control characters, which a terminal would obey, become blanks. */
    public static List<String> linesOf(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            text = new String(bytes, ISO_8859_1);
        }
        return text.replaceFirst("^(\\x{FEFF}|\\xEF\\xBB\\xBF)", "")
                .lines()
                .map(line -> line.replaceAll("[\\p{Cc}&&[^\\t]]", " "))
                .toList();
    }
}
