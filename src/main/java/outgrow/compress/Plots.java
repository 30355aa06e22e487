package outgrow.compress;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The page of {@code --explore}: for each variable, ratio against error and against speed, on logarithmic axes. */
final class Plots {
    private static final int WIDTH = 460;
    private static final int HEIGHT = 320;
    private static final int MARGIN = 52;
    private static final Map<Explorer.Method, String> COLOURS = Map.of(
            Explorer.Method.BEST, "#0072b2",
            Explorer.Method.FAST, "#d55e00",
            Explorer.Method.ABSTOL, "#009e73",
            Explorer.Method.ZFP, "#cc79a7");

    /** From one power of ten to another. */
    private record Axis(int low, int high) {
        static Axis around(List<Explorer.Trial> trials, ToDoubleFunction<Explorer.Trial> value) {
            int low = (int) Math.floor(
                    Math.log10(trials.stream().mapToDouble(value).min().orElseThrow()));
            int high = (int) Math.ceil(
                    Math.log10(trials.stream().mapToDouble(value).max().orElseThrow()));
            return new Axis(low, Math.max(high, low + 1));
        }

        long place(double logarithm, int from, int to) {
            return Math.round(from + (logarithm - low) / (high - low) * (to - from));
        }

        long x(double logarithm) {
            return place(logarithm, MARGIN, WIDTH - MARGIN / 2);
        }

        long y(double logarithm) {
            return place(logarithm, HEIGHT - MARGIN, MARGIN / 4);
        }
    }

    private Plots() {}

    static String page(String title, Map<String, List<Explorer.Trial>> variables) {
        StringBuilder page = new StringBuilder("""
                <!doctype html>
                <html lang="en"><meta charset="utf-8"><title>%1$s</title>
                <style>body { font: 15px sans-serif; margin: 2em } text { font-size: 12px; text-anchor: middle }</style>
                <h1>Compressing %1$s</h1>
                <p>A point's tooltip gives its rule. Methods:
                """.formatted(escaped(title)));
        for (Explorer.Method method : Explorer.Method.values()) {
            page.append("<b style=\"color:%s\">%s</b>\n".formatted(COLOURS.get(method), method.word()));
        }
        variables.forEach((name, trials) -> page.append("<h2>%s</h2>\n".formatted(escaped(name)))
                .append(plot(trials, "absolute error", Explorer.Trial::tolerance))
                .append(plot(trials, "compression speed, MB/s", Explorer.Trial::speed)));
        return page.append("</html>\n").toString();
    }

    private static String plot(List<Explorer.Trial> trials, String caption, ToDoubleFunction<Explorer.Trial> along) {
        Axis across = Axis.around(trials, along);
        Axis up = Axis.around(trials, Explorer.Trial::ratio);
        StringBuilder svg = new StringBuilder(format(
                "<svg width='%d' height='%d' role='img' aria-label='ratio against %s'>\n", WIDTH, HEIGHT, caption));
        String line = "<path d='M%d %d L%d %d' stroke='#ddd'/><text x='%d' y='%d'>%s</text>\n";
        for (int power = across.low(); power <= across.high(); power++) {
            long x = across.x(power);
            svg.append(format(line, x, up.y(up.low()), x, up.y(up.high()), x, HEIGHT - MARGIN + 16, powerOfTen(power)));
        }
        for (int power = up.low(); power <= up.high(); power++) {
            long y = up.y(power);
            svg.append(format(line, MARGIN, y, across.x(across.high()), y, MARGIN - 18, y + 4, powerOfTen(power)));
        }
        svg.append(format("<text x='%d' y='%d'>%s</text>", WIDTH / 2, HEIGHT - 14, caption))
                .append(format("<text transform='translate(12 %d) rotate(-90)'>ratio</text>\n", HEIGHT / 2));
        for (Explorer.Method method : Explorer.Method.values()) {
            StringBuilder points = new StringBuilder();
            trials.stream().filter(trial -> trial.method() == method).forEach(trial -> {
                long x = across.x(Math.log10(along.applyAsDouble(trial)));
                long y = up.y(Math.log10(trial.ratio()));
                points.append(format("%d,%d ", x, y));
                svg.append(format(
                        "<circle cx='%d' cy='%d' r='4' fill='%s'><title>abs=%.3g,method=%s: ratio %.1f at %.0f MB/s</title></circle>\n",
                        x,
                        y,
                        requireNonNull(COLOURS.get(method)),
                        trial.tolerance(),
                        method.word(),
                        trial.ratio(),
                        trial.speed()));
            });
            svg.append(format(
                    "<polyline points='%s' fill='none' stroke='%s'/>\n", points, requireNonNull(COLOURS.get(method))));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String powerOfTen(int power) {
        return power >= 0 && power <= 3 ? "1" + "0".repeat(power) : "1e" + power;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
