package outgrow.grid.emit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import outgrow.grid.kernel.Edit;
import outgrow.grid.kernel.Program;
import outgrow.grid.kernel.Rewriter;
import outgrow.grid.kernel.Run;
import outgrow.grid.source.HiddenFields;
import outgrow.grid.source.Host;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;

/** Translates one file. */
public final class FileWriter {
    private record Replaced(Span span, Code code) {}

    private final Program program;
    private final Source source;
    private final List<Edit> declarations;
    private boolean changed;

    private FileWriter(Program program, Source source) {
        this.program = program;
        this.source = source;
        declarations = new Declarations(program.storage(source.host()), source).edits();
    }

    /** Empty if the file needs no change. The text has one character for each byte. */
    public static Optional<String> translate(Program program, Source source, List<Run> runs, boolean forReading) {
        FileWriter writer = new FileWriter(program, source);
        HiddenFields.refuse(program.tree(), source);
        String text = Printer.print(writer.code(runs), source.host(), forReading);
        String prelude = new Prelude(program, source, text.replaceAll("(?dm)^#line .*", "")).write();
        boolean usesMacros = source.host() == Host.C
                && program.configuration().macros().keySet().stream()
                        .anyMatch(name -> Pattern.compile("\\b" + name + "\\b")
                                .matcher(source.text())
                                .find());
        return Optional.of(prelude + text.replace("use grid_timers,", "use " + Timers.moduleOf(source) + ","))
                .filter(_ -> writer.changed || usesMacros);
    }

    private Code code(List<Run> runs) {
        List<Replaced> replaced = Stream.concat(
                        runs.stream()
                                .flatMap(run -> run.replacements(program.configuration()).stream())
                                .map(this::loops),
                        Allocations.statementsIn(source).stream()
                                .map(span -> new Replaced(span, new Allocations(program, syntaxAt(span), span).code())))
                .sorted(Comparator.comparingInt(each -> each.span.from()))
                .toList();
        List<Code> parts = new ArrayList<>();
        int at = 0;
        for (Replaced each : replaced) {
            parts.add(hostCode(source.all().slice(at, each.span.from())));
            parts.add(each.code.indented(Excerpt.indentationAt(each.span.first(), source)));
            at = each.span.to()
                    + (source.host() == Host.FORTRAN
                                    && source.token(each.span.to()).text().equals(";")
                            ? 1
                            : 0);
            changed = true;
        }
        parts.add(hostCode(source.all().slice(at, source.all().to())));
        return Code.all(parts);
    }

    private Replaced loops(Run.Replacement replacement) {
        Syntax syntax = syntaxAt(replacement.span());
        List<Code> parts = new ArrayList<>();
        for (Step step : replacement.steps()) {
            if (step instanceof Step.Call call && source.host() == Host.C) {
                parts.add(syntax.line("(void)" + source.token(call.name()).text() + "; // inlined"));
            }
        }
        replacement.sweeps().forEach(sweep -> parts.add(SweepWriter.write(program, sweep)));
        boolean needsBraces =
                source.host() == Host.C && replacement.steps().getFirst().alone();
        return new Replaced(replacement.span(), needsBraces ? syntax.block(Code.all(parts)) : Code.all(parts));
    }

    private Code hostCode(Span span) {
        List<Edit> edits = new ArrayList<>(declarations.stream()
                .filter(edit -> span.holds(edit.span().from()))
                .toList());
        new Rewriter(program, source, Map.of())
                .edits(span).stream()
                        .filter(edit -> declarations.stream()
                                .noneMatch(declaration ->
                                        declaration.span().holds(edit.span().from())))
                        .forEach(edits::add);
        edits.sort(Comparator.comparingInt(edit -> edit.span().from()));
        changed |= !edits.isEmpty();
        return Excerpt.around(span, edits);
    }

    private Syntax syntaxAt(Span span) {
        return new Syntax(source.host(), span.first().place());
    }
}
