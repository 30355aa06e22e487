package outgrow.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A resource in which the lines between {@code !each number} and {@code !end each} stand for one copy per numeric kind.
 * {@code !each type} adds a copy for text.
 */
final class Template {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *!each (number|type)\\R(.*?)^ *!end each\\R");

    private static final Element TEXT = new Element("text", "character(len=*)", "nf90_char");

    private static final List<Element> TYPES = List.of(
            TEXT,
            new Element("schar", "integer(c_signed_char)", "nf90_byte"),
            new Element("short", "integer(c_short)", "nf90_short"),
            new Element("int", "integer(c_int)", "nf90_int"),
            new Element("longlong", "integer(c_long_long)", "nf90_int64"),
            new Element("float", "real(c_float)", "nf90_float"),
            new Element("double", "real(c_double)", "nf90_double"));

    private Template() {}

    static String expand(String name) {
        return BLOCK.matcher(read(name))
                .replaceAll(block -> Matcher.quoteReplacement(
                        repeat(block.group(2), block.group(1).equals("type"))));
    }

    private static String repeat(String lines, boolean withText) {
        return TYPES.stream()
                .filter(element -> withText || !element.equals(TEXT))
                .map(element -> element.fillIn(lines))
                .collect(joining());
    }

    private static String read(String name) {
        try (InputStream stream = requireNonNull(Template.class.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One element type: how the C functions for it end, how Fortran declares it, and what it is in a file. */
    private record Element(String suffix, String type, String xtype) {
        String fillIn(String lines) {
            return lines.replace("{suffix}", suffix).replace("{type}", type).replace("{xtype}", xtype);
        }
    }
}
