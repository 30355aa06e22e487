package outgrow.profile;

import static outgrow.report.Figures.percent;
import static outgrow.report.Figures.plural;
import static outgrow.report.Figures.seconds;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import outgrow.report.Figures;

/** The report in a few lines, for the terminal. */
public final class Digest {
    private static final int LOSSES = 3;
    private static final int WIDTH = 100;

    private Digest() {}

    public static String of(Report report) {
        StringBuilder text = new StringBuilder();
        text.append(report.program() + ": " + seconds(report.seconds()) + " on " + plural(report.ranks(), "rank") + ", "
                + plural(report.threads(), "thread") + ". From rank to rank went "
                + Figures.bytes(report.data().total().bytes()) + " in "
                + plural(report.data().total().messages(), "message") + ".\n");
        report.warnings().forEach(warning -> text.append(wrap("warning: " + warning, "")));
        text.append("\n" + table(report.study()));
        report.study()
                .diagnosis()
                .filter(_ -> report.study().runs().size() > 1)
                .ifPresent(verdict -> text.append(wrap(verdict, "")));
        boolean alarming = report.findings().stream().anyMatch(Report.Finding::alarm);
        text.append(
                alarming
                        ? "\nThe largest losses:\n"
                        : "\nNothing loses enough to need attention."
                                + (report.findings().isEmpty() ? "\n" : " The largest losses:\n"));
        for (int i = 0; i < Math.min(LOSSES, report.findings().size()); i++) {
            Report.Finding finding = report.findings().get(i);
            text.append((i + 1) + ". " + finding.location() + ": " + finding.kind()
                    + finding.variable().map(name -> ", `" + name + "`").orElse("") + ": " + seconds(finding.seconds())
                    + ", " + percent(finding.share()) + " of the run\n");
            text.append(wrap(finding.text(), "   ")).append(wrap("Try: " + finding.advice(), "   "));
        }
        report.hardware().notes().stream()
                .filter(note -> note.startsWith("--place"))
                .forEach(note -> text.append(wrap("warning: " + note, "")));
        return text.toString().replaceAll("[\\p{Cntrl}&&[^\\n]]", "?");
    }

    private static String table(Report.Study study) {
        Map<String, Function<Report.Run, String>> rows = new LinkedHashMap<>();
        rows.put("ranks", run -> Integer.toString(run.ranks()));
        rows.put("time", run -> seconds(run.seconds()));
        study.predictedFor()
                .ifPresent(_ -> rows.put(
                        "predicted on the given network",
                        run -> run.predictedSeconds().map(Figures::seconds).orElse("")));
        if (study.runs().size() > 1) {
            rows.put(
                    study.weak() ? "scaled speedup" : "speedup",
                    run -> Figures.round(run.efficiency().speedup()));
            rows.put("global efficiency", run -> percent(run.efficiency().global()));
            rows.put("computation scalability", run -> percent(run.efficiency().computationScalability()));
        }
        rows.put("parallel efficiency", run -> percent(run.efficiency().parallel()));
        rows.put("  load balance", run -> percent(run.efficiency().loadBalance()));
        rows.put("  serialisation", run -> percent(run.efficiency().serialisation()));
        rows.put("  transfer", run -> percent(run.efficiency().transfer()));
        rows.put("serial share", run -> percent(run.serialShare()));
        int width = rows.keySet().stream().mapToInt(String::length).max().orElse(1);
        return rows.entrySet().stream()
                .map(row -> ("%-" + width + "s").formatted(row.getKey())
                        + study.runs().stream()
                                .map(row.getValue())
                                .map("%10s"::formatted)
                                .collect(Collectors.joining()) + "\n")
                .collect(Collectors.joining());
    }

    private static String wrap(String paragraph, String indent) {
        return paragraph.replaceAll("(\\S.{0," + (WIDTH - indent.length() - 1) + "}|\\S+)(?: +|$)", indent + "$1\n");
    }
}
