package outgrow.explain;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import outgrow.explain.Explanation.Allocation;
import outgrow.explain.Explanation.Array;
import outgrow.explain.Explanation.Loop;
import outgrow.explain.Explanation.Remark;
import outgrow.report.Json;
import outgrow.testing.Shell;

/** The explanation of one source, whose lines are looked up by a piece of their text. */
record Explained(List<String> lines, Explanation explanation) {
    static Explained of(Path directory, String name, String source, Object... flags) {
        Shell shell = Shell.in(directory);
        return new Explained(source.lines().toList(), json(shell, shell.write(name, source), List.of(flags)));
    }

    static Explanation json(Shell shell, Object... words) {
        String text =
                shell.outgrow("explain", "--format", "json", List.of(words)).expectSuccess();
        return Json.read(shell.write("explanation.json", text), Explanation.class, Explanation.VERSION, "");
    }

    int lineOf(String mark) {
        return 1
                + IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).contains(mark))
                        .findFirst()
                        .orElseThrow();
    }

    Loop loop(String mark) {
        return explanation.loops().stream()
                .filter(loop -> loop.line() == lineOf(mark))
                .findFirst()
                .orElseThrow();
    }

    Array array(String mark, String name) {
        return loop(mark).arrays().stream()
                .filter(array -> array.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Remark remark(String mark) {
        return explanation.remarks().stream()
                .filter(remark -> remark.line() == lineOf(mark))
                .findFirst()
                .orElseThrow();
    }

    Allocation allocation(String mark) {
        return explanation.allocations().stream()
                .filter(each -> each.line() == lineOf(mark))
                .findFirst()
                .orElseThrow();
    }
}
