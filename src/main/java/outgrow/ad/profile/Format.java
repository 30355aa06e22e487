package outgrow.ad.profile;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import outgrow.diagnostics.Place;
import outgrow.report.Json;

/** How profiles are printed. */
public enum Format {
    TEXT,
    JSON,
    DOT,
    TGF;

    public record Row(
            String name,
            String place,
            int inputs,
            int outputs,
            int operations,
            int cut,
            int reads,
            int writes,
            String mode) {}

    public record Item(
            String function, String place, String kind, double gain, double saving, String text, List<String> lines) {}

    public record Document(int version, List<Row> functions, List<Item> advice) {}

    private static final int VERSION = 1;
    private static final int MOST_ADVICE = 20;
    private static final int MOST_LINES = 12;

    public String render(List<FunctionProfile> functions) {
        return switch (this) {
            case TEXT -> table(functions) + advice(Profiler.adviceOn(functions));
            case JSON ->
                Json.write(new Document(
                        VERSION,
                        functions.stream().map(Format::rowOf).toList(),
                        Profiler.adviceOn(functions).stream()
                                .map(Format::itemOf)
                                .toList()));
            case DOT -> functions.stream().map(Format::dot).collect(Collectors.joining());
            case TGF -> tgf(functions);
        };
    }

    private static Row rowOf(FunctionProfile each) {
        return new Row(
                each.name(),
                each.place().toString(),
                each.inputs(),
                each.outputs(),
                each.operations(),
                each.cut().width(),
                each.reads(),
                each.writes(),
                each.mode().label());
    }

    private static Item itemOf(Advice each) {
        return new Item(
                each.function(),
                each.place().toString(),
                each.kind().label(),
                each.gain(),
                each.saving(),
                each.text(),
                each.lines().stream().map(Place::toString).toList());
    }

    private static String table(List<FunctionProfile> functions) {
        int width = functions.stream()
                .mapToInt(function -> function.name().length())
                .reduce("function".length(), Math::max);
        String format = "%-" + width + "s %6s %7s %10s %5s %6s %6s  %-8s %s%n";
        return String.format(
                        Locale.ROOT,
                        format,
                        "function",
                        "inputs",
                        "outputs",
                        "operations",
                        "cut",
                        "reads",
                        "writes",
                        "mode",
                        "place")
                + functions.stream()
                        .map(Format::rowOf)
                        .map(row -> String.format(
                                Locale.ROOT,
                                format,
                                row.name(),
                                row.inputs(),
                                row.outputs(),
                                row.operations(),
                                row.cut(),
                                row.reads(),
                                row.writes(),
                                row.mode(),
                                row.place()))
                        .collect(Collectors.joining());
    }

    private static String advice(List<Advice> all) {
        StringBuilder text = new StringBuilder(all.isEmpty() ? "" : "\nAdvice, by the estimated saving:\n");
        for (Advice advice : all.subList(0, Math.min(all.size(), MOST_ADVICE))) {
            text.append(String.format(
                    Locale.ROOT,
                    "%s: %s: %s, about %.1f times cheaper%n  %s%n",
                    advice.place(),
                    advice.function(),
                    advice.kind().label(),
                    advice.gain(),
                    advice.text()));
            if (!advice.lines().isEmpty()) {
                text.append(advice.lines().stream()
                        .limit(MOST_LINES)
                        .map(Place::toString)
                        .collect(Collectors.joining(
                                ", ", "  At ", advice.lines().size() > MOST_LINES ? ", ...\n" : "\n")));
            }
        }
        return text.append(
                        all.size() > MOST_ADVICE
                                ? "... and " + (all.size() - MOST_ADVICE) + " more; use --function or --format json.\n"
                                : "")
                .toString();
    }

    private static String dot(FunctionProfile function) {
        StringBuilder text = new StringBuilder("digraph " + quoted(function.name()) + " {\n");
        List<Graph.Node> nodes = function.graph().nodes();
        for (int i = 0; i < nodes.size(); i++) {
            Graph.Node node = nodes.get(i);
            String shape = switch (node.kind()) {
                case INPUT -> "invhouse";
                case OPERATION -> "ellipse";
                case OUTPUT -> "box";
            };
            text.append("  " + i + " [label="
                    + quoted(node.label() + " (line " + node.place().line() + ")") + ", shape=" + shape
                    + (function.cut().nodes().contains(i) ? ", style=filled, fillcolor=gold" : "") + "];\n");
            for (int operand : node.operands()) {
                text.append("  " + operand + " -> " + i + ";\n");
            }
        }
        return text.append("}\n").toString();
    }

    private static String quoted(String label) {
        return "\"" + label.replaceAll("[\"\\\\]", "\\\\$0") + "\"";
    }

    /** The format holds one graph, so the functions are its components. */
    private static String tgf(List<FunctionProfile> functions) {
        StringBuilder vertices = new StringBuilder();
        StringBuilder edges = new StringBuilder("#\n");
        int first = 1;
        for (FunctionProfile function : functions) {
            List<Graph.Node> nodes = function.graph().nodes();
            for (int i = 0; i < nodes.size(); i++) {
                Graph.Node node = nodes.get(i);
                String label = String.join(
                        " ",
                        node.kind().name().toLowerCase(Locale.ROOT),
                        node.label(),
                        node.place().toString(),
                        function.name());
                vertices.append(first + i)
                        .append(' ')
                        .append(label.replaceAll("\\R", " "))
                        .append(function.cut().nodes().contains(i) ? " (cut)\n" : "\n");
                for (int operand : node.operands()) {
                    edges.append(first + operand).append(' ').append(first + i).append('\n');
                }
            }
            first += nodes.size();
        }
        return vertices.append(edges).toString();
    }
}
