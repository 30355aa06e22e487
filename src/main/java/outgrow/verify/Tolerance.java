package outgrow.verify;

import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How far two numbers may be apart, as a fraction of the larger. */
public record Tolerance(double relative) {
    /** Digits within a word, such as a name or a hash, are not a number. ncdump puts an f after a float. */
    private static final Pattern NUMBER = Pattern.compile(
            "[-+]?(?<![\\w.])(?:(?:\\d+\\.?\\d*|\\.\\d+)(?:[ed][-+]?\\d+)?|(?:nan|inf(?:inity)?)(?=f?\\b))",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d+");
    private static final Pattern BLANKS = Pattern.compile("\\s+");

    /** What a number without a point or an exponent stands for. */
    enum WholeNumbers {
        /** Counts and checksums, which no order of summation changes. */
        EXACT,
        /** Floating-point values that happen to have no fraction. */
        ROUNDED
    }

    boolean allows(double one, double other) {
        if (!Double.isFinite(one) || !Double.isFinite(other)) {
            return Double.compare(one, other) == 0;
        }
        return Math.abs(one - other) <= relative * Math.max(Math.abs(one), Math.abs(other));
    }

    /** Where in the first line the two begin to disagree, if they do. */
    OptionalInt firstMismatch(String one, String other, WholeNumbers wholeNumbers) {
        if (one.equals(other)) {
            return OptionalInt.empty();
        }
        Matcher left = NUMBER.matcher(one);
        Matcher right = NUMBER.matcher(other);
        int leftEnd = 0;
        int rightEnd = 0;
        while (left.find() && right.find()) {
            if (!sameWords(one.substring(leftEnd, left.start()), other.substring(rightEnd, right.start()))) {
                return OptionalInt.of(leftEnd);
            }
            if (!sameNumber(left.group(), right.group(), wholeNumbers)) {
                return OptionalInt.of(left.start());
            }
            leftEnd = left.end();
            rightEnd = right.end();
        }
        return sameWords(one.substring(leftEnd), other.substring(rightEnd))
                ? OptionalInt.empty()
                : OptionalInt.of(leftEnd);
    }

    private boolean sameNumber(String one, String other, WholeNumbers wholeNumbers) {
        if (wholeNumbers == WholeNumbers.EXACT
                && INTEGER.matcher(one).matches()
                && INTEGER.matcher(other).matches()) {
            return one.equals(other) || (parse(one) == 0 && parse(other) == 0);
        }
        return allows(parse(one), parse(other));
    }

    /** Padding changes with the width of a number. */
    private static boolean sameWords(String one, String other) {
        return one.equals(other)
                || BLANKS.matcher(one.strip())
                        .replaceAll(" ")
                        .equals(BLANKS.matcher(other.strip()).replaceAll(" "));
    }

    private static double parse(String number) {
        String lower = number.toLowerCase(Locale.ROOT);
        if (lower.contains("nan")) {
            return Double.NaN;
        }
        if (lower.contains("inf")) {
            return lower.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return Double.parseDouble(lower.replace('d', 'e'));
    }
}
