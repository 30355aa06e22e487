package outgrow.diagnostics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Between what people read, and text with a character for each byte, which passes any encoding through. */
public final class Encoding {
    /** UTF-8's, as bytes. */
    public static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private static final Pattern UNUSUAL_BLANK = Pattern.compile("[\\p{Zs}&&[^ ]]");

    private Encoding() {}

    public static String encode(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** What is not UTF-8 is taken for Latin-1. */
    public static String decode(String bytes) {
        String unmarked = bytes.replace(BYTE_ORDER_MARK, "");
        String decoded = new String(unmarked.getBytes(ISO_8859_1), UTF_8);
        return encode(decoded).equals(unmarked) ? decoded : unmarked;
    }

    /** Text that was pasted from a page has non-breaking spaces. */
    public static String withPlainBlanks(String text) {
        return UNUSUAL_BLANK.matcher(text).replaceAll(" ");
    }
}
