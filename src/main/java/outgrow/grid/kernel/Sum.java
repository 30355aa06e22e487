package outgrow.grid.kernel;

import java.util.regex.Pattern;

/** An integer expression of the host language, with its constant part apart. {@code symbol} is empty in a number. */
public record Sum(String symbol, long constant) {
    private static final Pattern WEAKER_THAN_PLUS = Pattern.compile("[<?&|^=:,]|(?<!-)>|\\.[A-Za-z]+\\.");

    public static Sum of(long constant) {
        return new Sum("", constant);
    }

    public static Sum of(String text) {
        String outside = outsideBrackets(text);
        if (WEAKER_THAN_PLUS.matcher(outside).find()) {
            return new Sum("(" + text.strip() + ")", 0);
        }
        Sum sum = of(0);
        int start = 0;
        for (int at = 1; at <= text.length(); at++) {
            if (at == text.length()
                    || (outside.substring(at).matches("(?s)[-+][^>]?.*")
                            && !outside.startsWith("->", at)
                            && outside.substring(0, at).matches("(?s).*[\\w)\\]]\\s*"))) {
                String term = text.substring(start, at)
                        .strip()
                        .replaceFirst("^\\+\\s*", "")
                        .replaceFirst("^-\\s*", "-");
                sum = sum.plus(term.matches("-?(0|[1-9]\\d{0,17})") ? of(Long.parseLong(term)) : new Sum(term, 0));
                start = at;
            }
        }
        return sum;
    }

    /** With blanks in place of what is in brackets. */
    static String outsideBrackets(String text) {
        StringBuilder outside = new StringBuilder(text);
        for (int at = 0, depth = 0; at < text.length(); at++) {
            depth -= ")]".indexOf(text.charAt(at)) >= 0 ? 1 : 0;
            if (depth > 0) {
                outside.setCharAt(at, ' ');
            }
            depth += "([".indexOf(text.charAt(at)) >= 0 ? 1 : 0;
        }
        return outside.toString();
    }

    public Sum plus(long more) {
        return new Sum(symbol, constant + more);
    }

    public Sum plus(Sum other) {
        String joined = isNumber() || other.isNumber()
                ? symbol + other.symbol
                : symbol + (other.symbol.startsWith("-") ? " - " + other.symbol.substring(1) : " + " + other.symbol);
        return new Sum(joined, constant + other.constant);
    }

    public Sum minus(Sum other) {
        return isComparableWith(other)
                ? of(constant - other.constant)
                : plus(new Sum(other.isNumber() ? "" : "-" + new Sum(other.symbol, 0).operand(), -other.constant));
    }

    public boolean isNumber() {
        return symbol.isEmpty();
    }

    public boolean isComparableWith(Sum other) {
        return symbol.equals(other.symbol);
    }

    /** Fit to be multiplied. */
    public String operand() {
        return outsideBrackets(toString()).matches("\\w*(\\( *\\))?") ? toString() : "(" + this + ")";
    }

    @Override
    public String toString() {
        return isNumber()
                ? Long.toString(constant)
                : symbol + (constant == 0 ? "" : (constant < 0 ? " - " : " + ") + Math.abs(constant));
    }
}
