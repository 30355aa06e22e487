package outgrow.grid.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.diagnostics.Place;

/**
 * Splits any text into tokens: what is wrong with the host's code is for its compiler to say. Without the flag d or s, a
 * pattern would end a line at the byte 0x85, which is half of a letter in UTF-8.
 */
final class Lexer {
    private static final String DIRECTIVE = "(?<DIRECTIVE>#(?:\\\\\\n|/\\*(?s:.*?)\\*/|[^\\n])*+";
    private static final String WORD = "|(?<WORD>[A-Za-z_$\\x80-\\xFF][\\w$\\x80-\\xFF]*+)";

    private static final Pattern C = Pattern.compile(
            "(?d)(?<skip>\\s++|\\\\\\n|//(?:\\\\\\n|[^\\n])*+|/\\*(?s:.*?)\\*/)|" + DIRECTIVE + ")" + WORD
                    + "|(?<NUMBER>\\.?\\d(?:[eEpP][-+]|\\w|\\.(?!\\.))*+)"
                    + "|(?<STRING>\"(?:\\\\(?s:.)|[^\"\\\\\\n])*+\"?|'(?:\\\\.|[^'\\\\\\n])*+'?)"
                    + "|(?<SYMBOL>\\.\\.\\.?|->|\\+\\+|--|&&|\\|\\||(?:<<|>>|[-+*/%&|^<>=!])=|(?s:.))");

    private static final String CONTINUATION = "&[ \\t]*+(?:!.*+)?\\n(?:[ \\t]*+(?:!.*+)?\\n)*+[ \\t]*+&?";

    private static final Pattern FORTRAN = Pattern.compile(
            "(?d)(?<skip>[ \\t\\f]++|!(?!\\$).*+|" + CONTINUATION + ")|" + DIRECTIVE + "|!\\$.*+)" + WORD
                    + "|(?<NUMBER>(?:\\d++(?:\\.(?!\\.|[A-Za-z]{2,}\\.)\\d*+)?|\\.\\d++)(?:[eEdD][-+]\\d)?\\w*+)"
                    + "|(?<STRING>\"(?:&[ \\t]*\\n|[^\"\\n])*+\"?|'(?:&[ \\t]*\\n|[^'\\n])*+'?)"
                    + "|(?<SYMBOL>\\.\\.|\\.[A-Za-z]++\\.(?!\\.)|::|=>|\\*\\*|[<>=/]=|(?s:.))");

    private static final Pattern CONDITIONAL = Pattern.compile("(?dm)^[ \\t]*#[ \\t]*(if|el|endif)");
    private static final Pattern NEVER = Pattern.compile("(?s)#\\s*if\\s+0\\s*(/[/*].*)?");

    /** A non-breaking space in UTF-8 or Latin-1, and Unicode's other spaces. */
    private static final Pattern UNUSUAL_BLANK =
            Pattern.compile("\\xC2\\xA0|(?<![\\x80-\\xFF])\\xA0++|\\xE2\\x80[\\x80-\\x8A\\xAF]|\\xE3\\x80\\x80");

    private static final Pattern QUOTED_OR_BLANK = Pattern.compile("(\"[^\"]*\"|'[^']*')|" + UNUSUAL_BLANK.pattern());

    private Lexer() {}

    /** Compilers skip such blanks, so one must not hide a field's name. Those in quotes are the program's data. */
    static String withPlainBlanks(String text, Host host) {
        if (!UNUSUAL_BLANK.matcher(text).find()) {
            return text;
        }
        return (host == Host.C ? C : FORTRAN)
                .matcher(text)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.start("STRING") >= 0
                                ? token.group()
                                : QUOTED_OR_BLANK
                                        .matcher(token.group())
                                        .replaceAll(found -> found.start(1) >= 0 ? "$1" : " ")));
    }

    static List<Token> tokensOf(String file, String text, Host host) {
        List<Token> tokens = new ArrayList<>();
        Matcher matcher = (host == Host.C ? C : FORTRAN).matcher(text);
        int line = 1;
        int lineStart = 0;
        int inReduce = 0; // its brackets continue a line by themselves
        for (int at = 0, counted = 0;
                at < text.length() && matcher.region(at, text.length()).lookingAt(); ) {
            for (; counted < at; counted++) {
                if (text.charAt(counted) == '\n') {
                    line++;
                    lineStart = counted + 1;
                }
            }
            String found = matcher.group();
            if (found.matches("(?s)!\\$\\s.*") && text.substring(lineStart, at).isBlank()) { // code, with OpenMP
                at += "!$".length();
                continue;
            }
            if (found.equals("(")
                    && (inReduce > 0 || (!tokens.isEmpty() && tokens.getLast().is("reduce")))) {
                inReduce++;
            } else if (found.equals(")") && inReduce > 0) {
                inReduce--;
            }
            if (matcher.start("skip") < 0 && !(inReduce > 0 && found.equals("\n"))) {
                Token.Type type = Stream.of(Token.Type.values())
                        .filter(each -> matcher.start(each.name()) >= 0)
                        .findFirst()
                        .orElseThrow();
                tokens.add(new Token(
                        type,
                        found,
                        found.equals("\n") ? ";" : host.key(found),
                        at,
                        new Place(file, line, at - lineStart + 1)));
            }
            at = found.startsWith("#") && NEVER.matcher(found).matches()
                    ? endOfBranch(text, matcher.end())
                    : matcher.end();
        }
        return tokens;
    }

    /** People keep prose and broken code under {@code #if 0}. */
    private static int endOfBranch(String text, int from) {
        Matcher directive = CONDITIONAL.matcher(text).region(from, text.length());
        for (int depth = 0; directive.find(); ) {
            if (directive.group(1).equals("if")) {
                depth++;
            } else if (depth == 0) {
                return directive.start();
            } else if (directive.group(1).equals("endif")) {
                depth--;
            }
        }
        return text.length();
    }
}
