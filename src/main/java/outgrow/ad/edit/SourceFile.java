package outgrow.ad.edit;

import static outgrow.diagnostics.Encoding.BYTE_ORDER_MARK;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import outgrow.clang.Span;

/** The text of a C++ file. {@code code} is as long, with blanks in place of comments and of what is in quotes. */
public record SourceFile(Path path, String text, String code) {
    /** A number comes first, since it may have apostrophes. */
    private static final Pattern NOT_CODE = Pattern.compile(
            "(\\b\\d[\\w'.]*+)|//(?:[^\\r\\n\\\\]++|\\\\(?:\\r\\n|.)?)*+|/\\*.*?\\*/|R\"(\\w*)\\(.*?\\)\\2\""
                    + "|\"(?:[^\"\\\\\\r\\n]++|\\\\(?:\\r\\n|.))*+\"|'(?:[^'\\\\\\r\\n]++|\\\\.)*+'",
            Pattern.DOTALL);

    private static final Pattern DIRECTIVE = Pattern.compile(
            "\\G\\s*+#[ \\t]*(\\w*)[ \\t]*(\\w*)(?:[^\\r\\n\\\\]++|\\\\(?:\\r\\n|[\\s\\S]))*+(?:\\r\\n?|\\n)");
    private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

    public static SourceFile of(Path path, String text) {
        char[] code = text.toCharArray();
        NOT_CODE.matcher(text)
                .results()
                .filter(match -> match.group(1) == null)
                .flatMapToInt(match -> IntStream.range(match.start(), match.end()))
                .filter(i -> code[i] != '\n' && code[i] != '\r')
                .forEach(i -> code[i] = ' ');
        Arrays.fill(code, 0, text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0, ' ');
        return new SourceFile(path, text, new String(code));
    }

    public String lineEnd() {
        return LINE_END.matcher(text)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("\n");
    }

    public int lineAt(int offset) {
        return 1 + (int) LINE_END.matcher(text).region(0, offset).results().count();
    }

    public int lineStart(int offset) {
        return 1 + Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1));
    }

    /** Without its end. */
    public String lineAround(int offset) {
        Matcher end = LINE_END.matcher(text);
        return text.substring(lineStart(offset), end.find(offset) ? end.start() : text.length());
    }

    /** The matches in a part of the code. */
    public List<Span> find(Pattern pattern, Span within) {
        return pattern.matcher(code)
                .region(within.start(), within.end())
                .useTransparentBounds(true)
                .results()
                .map(match -> within.part(match.start(), match.end()))
                .toList();
    }

    public Span whole() {
        return new Span(path, 0, text.length());
    }

    /**
     * Adds a directive after those includes at the top that hold in any case, and before {@code limit}. Empty if the file
     * has it.
     */
    public Optional<Edit> including(String header, int limit) {
        if (Pattern.compile("#\\s*include\\s*[<\"]" + Pattern.quote(header))
                .matcher(text)
                .find()) {
            return Optional.empty();
        }
        int first = code.length() - code.stripLeading().length();
        // The line may be the end of a comment.
        int place = text.substring(lineStart(first), first).isBlank() ? lineStart(first) : first;
        int depth = 0;
        String guard = "";
        int count = 0;
        for (Matcher directive = DIRECTIVE.matcher(code); directive.find() && directive.end() <= limit; count++) {
            String word = directive.group(1);
            boolean guards =
                    count == 1 && word.equals("define") && directive.group(2).equals(guard);
            guard = word.equals("ifndef") ? directive.group(2) : "";
            depth += word.startsWith("if") ? 1 : word.equals("endif") || guards ? -1 : 0;
            boolean opensComment =
                    text.substring(directive.start(1), directive.end()).matches("(?s).*/\\*(?!.*\\*/).*");
            if (depth == 0
                    && !opensComment
                    && (guards || word.equals("include") || directive.group(2).equals("once"))) {
                place = directive.end();
            }
        }
        return Optional.of(Edit.insert(path, place, "#include \"" + header + "\"" + lineEnd()));
    }
}
