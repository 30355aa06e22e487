package outgrow.compress;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import outgrow.diagnostics.Encoding;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;
import outgrow.diagnostics.Place;

/**
 * Reads a table of numbers. With a heading, each column becomes a variable of that name. Without one, the table is one
 * variable, "values". An empty cell is NaN.
 */
final class CsvReader {
    static final String ROWS = "row";

    private static final int BATCH_VALUES = 1 << 18;
    private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#(N/A|NV|[A-Z/0]+[!?]|#+([,;\\t]))");
    private static final int EXACT_DIGITS = 15;
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([ed][-+]?\\d+)?");

    private final Path path;
    private final NetcdfFile into;
    private final List<Variable> variables = new ArrayList<>();
    private final List<double[]> batch = new ArrayList<>();
    private final StringBuilder comments = new StringBuilder();
    private long blankLines; // since the last row
    private char separator;
    private boolean hasCommas;
    private boolean hasPoints;
    private int columns;
    private long rowsWritten;

    private CsvReader(Path path, NetcdfFile into) {
        this.path = path;
        this.into = into;
    }

    static void read(Path path, NetcdfFile into) {
        CsvReader reader = new CsvReader(path, into);
        new InputFile(path, "Name a table of numbers.").forEachLine(reader::readLine);
        if (reader.columns == 0) {
            throw Failure.of(path + " has no rows", "Name a table of numbers.");
        }
        reader.flush();
        if (!reader.comments.isEmpty()) {
            String text = reader.comments.toString();
            into.check("nc_put_att_text", into.id(), NetcdfFile.GLOBAL, "comment", text.getBytes(UTF_8).length, text);
        }
    }

    private void readLine(String line, long number) {
        String text = Encoding.withPlainBlanks(line);
        if (columns == 0 && text.matches("sep=[,;\\t]")) {
            separator = text.charAt("sep=".length());
            return;
        }
        if (text.startsWith("#") && !SPREADSHEET_ERROR.matcher(text).lookingAt()) {
            comments.append(line).append('\n');
        } else if (text.isBlank() && !(separator == '\t' && text.contains("\t"))) {
            blankLines++;
        } else {
            accept(text, number);
        }
    }

    private void accept(String line, long number) {
        for (; columns == 1 && blankLines > 0; blankLines--) {
            batch.add(new double[] {Double.NaN});
        }
        blankLines = 0;
        if (columns == 0) {
            String unquoted = line.replaceAll("\"[^\"]*\"", "");
            if (separator == 0) {
                separator = unquoted.contains("\t") ? '\t' : unquoted.contains(";") ? ';' : ',';
            }
            List<String> cells = cellsOf(line);
            boolean isHeading = cells.stream().anyMatch(cell -> valueOf(cell).isEmpty());
            if (isHeading
                    && cells.stream().anyMatch(cell -> NUMBER.matcher(cell).matches())) {
                System.err.println(
                        "outgrow: note: " + path + ":" + number + " is taken as the heading, since it has text.");
            }
            define(cells, isHeading, number);
            if (isHeading) {
                return;
            }
        }
        List<String> cells = cellsOf(line);
        if (cells.size() != columns) {
            throw Failure.at(
                    placeOf(number),
                    "the row has " + cells.size() + " cells, but the first has " + columns,
                    "Give every row the same number.");
        }
        cells.stream().filter(this::isInexact).findFirst().ifPresent(cell -> {
            throw Failure.at(placeOf(number), "a double cannot hold " + cell, "Scale the column, or leave it out.");
        });
        batch.add(cells.stream()
                .mapToDouble(cell -> valueOf(cell)
                        .orElseThrow(() -> Failure.at(
                                placeOf(number),
                                "'" + cell + "' is not a number",
                                "Only tables of numbers can be compressed. Leave the cell empty, or the column out.")))
                .toArray());
        if (separator == ';') {
            requireOneDecimalMark(line, number);
        }
        if ((long) batch.size() * columns >= BATCH_VALUES) {
            flush();
        }
    }

    /** Beside 1,5 the number 1.234 may be over a thousand. */
    private void requireOneDecimalMark(String row, long number) {
        hasCommas |= row.contains(",");
        hasPoints |= row.contains(".");
        if (hasCommas && hasPoints) {
            throw Failure.at(
                    placeOf(number),
                    "the table has numbers with commas and numbers with points",
                    "Save it with one decimal mark, and none for thousands.");
        }
    }

    private Place placeOf(long line) {
        return new Place(path.toString(), Math.clamp(line, 0, Integer.MAX_VALUE), 0);
    }

    private List<String> cellsOf(String line) {
        List<String> cells = new ArrayList<>();
        StringBuilder cell = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (next == separator && !quoted) {
                cells.add(cell.toString().strip());
                cell.setLength(0);
            } else if (next != '"' || (!quoted && i > 0 && line.charAt(i - 1) == '"')) {
                cell.append(next);
            }
            quoted ^= next == '"';
        }
        cells.add(cell.toString().strip());
        return cells;
    }

    /** Where semicolons part the cells, a comma is a decimal point. */
    private OptionalDouble valueOf(String cell) {
        String text = (separator == ';' ? cell.replace(',', '.') : cell)
                .replace('−', '-')
                .toLowerCase(Locale.ROOT);
        return switch (text) {
            case "", "nan", "na", "n/a", "#n/a" -> OptionalDouble.of(Double.NaN);
            case "inf", "infinity", "+inf", "+infinity" -> OptionalDouble.of(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> OptionalDouble.of(Double.NEGATIVE_INFINITY);
            default ->
                NUMBER.matcher(text).matches()
                        ? OptionalDouble.of(Double.parseDouble(text.replace('d', 'e')))
                        : OptionalDouble.empty();
        };
    }

    /** Beyond the range of a double, or a whole number that it would round. */
    private boolean isInexact(String cell) {
        if (cell.length() > EXACT_DIGITS && cell.matches("[-+]?\\d+")) {
            double value = Double.parseDouble(cell);
            return Double.isInfinite(value) || new BigDecimal(value).compareTo(new BigDecimal(cell)) != 0;
        }
        return !cell.isEmpty()
                && Character.isDigit(cell.charAt(cell.length() - 1))
                && Double.isInfinite(valueOf(cell).orElse(0));
    }

    private void define(List<String> cells, boolean isHeading, long number) {
        columns = cells.size();
        int rows = into.integer("nc_def_dim", into.id(), ROWS, 0);
        int[] dimensions = isHeading
                ? new int[] {rows}
                : new int[] {rows, into.integer("nc_def_dim", into.id(), "column", columns)};
        for (String heading : isHeading ? cells : List.of("values")) {
            String name = heading.replaceAll("[/\\p{Cntrl}]", "_").replaceFirst("^(?![\\p{L}\\d_])", "_");
            int[] id = {0};
            if (into.library()
                            .call(
                                    "nc_def_var",
                                    into.id(),
                                    name,
                                    ElementType.DOUBLE.inNetcdf,
                                    dimensions.length,
                                    dimensions,
                                    id)
                    != 0) {
                throw Failure.at(
                        placeOf(number),
                        "'" + heading + "' cannot name a variable",
                        "Give each column a short heading of its own.");
            }
            Variable variable = Variable.of(into, into.id(), id[0]);
            if (!name.equals(heading)) {
                variable.check("nc_put_att_text", CsvWriter.HEADING, heading.getBytes(UTF_8).length, heading);
            }
            variables.add(variable);
        }
    }

    private void flush() {
        try (Arena arena = Arena.ofConfined()) {
            for (int column = 0; column < variables.size(); column++) {
                int wanted = column;
                boolean isWhole = variables.get(column).dimensions().length == 2;
                double[] values = isWhole
                        ? batch.stream().flatMapToDouble(Arrays::stream).toArray()
                        : batch.stream().mapToDouble(row -> row[wanted]).toArray();
                Slab slab = new Slab(new long[] {rowsWritten, 0}, new long[] {batch.size(), columns});
                variables.get(column).write(slab, arena.allocateFrom(JAVA_DOUBLE, values));
            }
        }
        rowsWritten += batch.size();
        batch.clear();
    }
}
