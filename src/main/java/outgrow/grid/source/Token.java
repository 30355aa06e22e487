package outgrow.grid.source;

import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Place;

/** {@code key} is how the host language knows it. The end of a Fortran statement has the key ";". */
public record Token(Type type, String text, String key, int start, Place place) {
    public enum Type {
        WORD,
        NUMBER,
        STRING,
        SYMBOL,
        DIRECTIVE
    }

    public boolean is(String wanted) {
        return key.equals(wanted);
    }

    public boolean matches(String pattern) {
        return key.matches(pattern);
    }

    public boolean isWord() {
        return type == Type.WORD;
    }

    public boolean isDirective() {
        return type == Type.DIRECTIVE;
    }

    public int end() {
        return start + text.length();
    }

    /** For an error about a name that another token implies. */
    public Token at(Token other) {
        return new Token(type, text, key, other.start, other.place);
    }

    public Failure error(String cause, String remedy) {
        return Failure.at(place, cause, remedy);
    }
}
