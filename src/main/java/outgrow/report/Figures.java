package outgrow.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Numbers for people: three digits, whatever the locale. */
public final class Figures {
    private Figures() {}

    public static String round(double number) {
        return BigDecimal.valueOf(number)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String bytes(long count) {
        int power = Math.min((63 - Long.numberOfLeadingZeros(count | 1)) / 10, 4);
        return round((double) count / (1L << (10 * power))) + " "
                + List.of("B", "KiB", "MiB", "GiB", "TiB").get(power);
    }

    public static String seconds(double seconds) {
        return seconds >= 1
                ? round(seconds) + " s"
                : seconds >= 1e-3 ? round(seconds * 1e3) + " ms" : round(seconds * 1e6) + " µs";
    }

    public static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    public static String plural(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
