package outgrow.grid.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses fields where they would not be translated, or be translated as what they are not. */
public record HiddenFields(Tree tree, Source source) {
    private static final Pattern INCLUDE = Pattern.compile("(?is)#?\\s*include\\s*[\"'<]([^\"'>]+).*");

    public static void refuse(Tree tree, Source source) {
        HiddenFields check = new HiddenFields(tree, source);
        for (Symbol symbol : source.declarations().values()) {
            if (symbol.has(Symbol.Trait.MACRO)) {
                check.inMacro(symbol);
            } else if (symbol.field().isPresent()) {
                check.inOtherBranch(symbol);
            }
        }
        if (source.host() == Host.FORTRAN) {
            source.all().positions().forEach(check::inIncludeFile);
        }
    }

    private void inMacro(Symbol macro) {
        List<Token> replacement = Macros.replacementOf(macro);
        for (int i = 0; i < replacement.size(); i++) {
            boolean isUsed = replacement.size() == 1
                    || (i + 1 < replacement.size() && replacement.get(i + 1).is(source.host() == Host.C ? "[" : "("));
            if (isUsed
                    && tree.symbolsCalled(replacement.get(i).key())
                            .anyMatch(symbol -> symbol.field().isPresent())) {
                throw macro.name()
                        .error(
                                "a macro cannot use the field '"
                                        + replacement.get(i).text() + "'",
                                "Write it out, or pass the field's value to the macro.");
            }
        }
    }

    /** The translator cannot tell which branch of an {@code #if} counts. */
    private void inOtherBranch(Symbol field) {
        tree.symbolsCalled(field.key())
                .filter(other -> other.scope().equals(field.scope())
                        && !other.field()
                                .map(Symbol.Field::description)
                                .equals(field.field().map(Symbol.Field::description)))
                .findFirst()
                .ifPresent(other -> {
                    throw field.name()
                            .error(
                                    "the field '" + field.name().text() + "' is declared differently at "
                                            + other.name().place(),
                                    "Declare it once, with a macro for its number of components.");
                });
    }

    private void inIncludeFile(int at) {
        Token first = source.token(at);
        Matcher include = INCLUDE.matcher(
                first.is("include")
                        ? first.text() + source.token(at + 1).text()
                        : first.isDirective() ? first.text() : "");
        Optional<Path> file = include.matches() ? tree.find(source, include.group(1), true) : Optional.empty();
        for (Token token : file.map(found -> Lexer.tokensOf(found.toString(), Source.textOf(found), Host.FORTRAN))
                .orElse(List.of())) {
            if (token.isWord()
                    && source.resolve(token.text(), at)
                            .filter(symbol -> symbol.field().isPresent())
                            .isPresent()) {
                throw token.error(
                        "an include file cannot use the field '" + token.text() + "'",
                        "Put this code in place of the line at " + first.place() + ", or in a module.");
            }
        }
    }
}
