package outgrow.grid.source;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A macro's text is not translated, but the names in it say what a loop that uses it may touch. */
public final class Macros {
    private static final Pattern DEFINITION = Pattern.compile("(?s)#\\s*define\\s+(\\w+)(?:\\(([^)]*)\\))?(.*)");

    private Macros() {}

    static boolean isDefinition(Token token) {
        return token.isDirective() && DEFINITION.matcher(token.text()).matches();
    }

    static Symbol symbolOf(Source source, int position, Scope file) {
        return Symbol.plain(new Span(source, position, position + 1), position, file, Symbol.Trait.MACRO);
    }

    static String nameIn(Token definition) {
        return parts(definition).group(1);
    }

    /** What it stands for, without its parameters. */
    public static List<Token> replacementOf(Symbol macro) {
        MatchResult parts = parts(macro.name());
        Set<String> parameters =
                Set.copyOf(List.of(String.valueOf(parts.group(2)).strip().split("\\s*,\\s*")));
        return Lexer.tokensOf(
                        macro.name().place().file(),
                        parts.group(3),
                        macro.statement().source().host())
                .stream()
                .filter(token -> !parameters.contains(token.text()))
                .toList();
    }

    private static MatchResult parts(Token definition) {
        return DEFINITION.matcher(definition.text()).results().findFirst().orElseThrow();
    }
}
