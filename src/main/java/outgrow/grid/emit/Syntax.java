package outgrow.grid.emit;

import java.util.List;
import java.util.Set;
import outgrow.diagnostics.Place;
import outgrow.grid.emit.Code.Line;
import outgrow.grid.kernel.Sum;
import outgrow.grid.source.Host;

/** The host's statements, on behalf of the user's line at {@code place}. */
record Syntax(Host host, Place place) {
    Code line(String text) {
        return new Code(List.of(new Line(text, place, false)), Set.of());
    }

    Code statement(String text) {
        return line(host == Host.C ? text + ";" : text);
    }

    Code comment(String text) {
        return line((host == Host.C ? "// " : "! ") + text);
    }

    /** Reports about a parallel loop name the line of its directive. */
    Code directive(String text) {
        return new Code(List.of(new Line((host == Host.C ? "#pragma " : "!$") + text, place, true)), Set.of());
    }

    Code let(String variable, Object value) {
        return declaring(variable, statement((host == Host.C ? "const long " : "") + variable + " = " + value));
    }

    Code loop(String variable, Sum first, Sum last, int step, Code body) {
        String condition = last.constant() < 0 && !last.isNumber() ? " < " + last.plus(1) : " <= " + last;
        return declaring(
                variable,
                host == Host.C
                        ? around(
                                "for (long " + variable + " = " + first + "; " + variable + condition + "; " + variable
                                        + (step == 1 ? "++" : " += " + step) + ") {",
                                body,
                                "}")
                        : around(
                                "do " + variable + " = " + first + ", " + last + (step == 1 ? "" : ", " + step),
                                body,
                                "end do"));
    }

    Code when(List<String> conditions, Code body) {
        String all = host.all(conditions);
        return conditions.isEmpty()
                ? body
                : host == Host.C
                        ? around("if (" + all + ") {", body, "}")
                        : around("if (" + all + ") then", body, "end if");
    }

    Code block(Code body) {
        return host == Host.C ? around("{", body, "}") : around("block", body, "end block");
    }

    /** Declares the variables, after Fortran's other {@code declarations}. */
    Code scope(Code declarations, Code body) {
        Code integers = host == Host.C || body.variables().isEmpty()
                ? Code.NONE
                : line("integer :: " + String.join(", ", body.variables()));
        return new Code(block(Code.all(declarations, integers, body)).lines(), Set.of());
    }

    Sum min(Sum one, Sum other) {
        return one.isComparableWith(other)
                ? new Sum(one.symbol(), Math.min(one.constant(), other.constant()))
                : extreme("min", one, other);
    }

    Sum max(Sum one, Sum other) {
        return one.isComparableWith(other)
                ? new Sum(one.symbol(), Math.max(one.constant(), other.constant()))
                : extreme("max", one, other);
    }

    private Sum extreme(String function, Sum one, Sum other) {
        return new Sum(host.extreme(function, one.toString(), other.toString()), 0);
    }

    private Code around(String opening, Code body, String closing) {
        return Code.all(line(opening), body.indented(host == Host.C ? "    " : "  "), line(closing));
    }

    private static Code declaring(String variable, Code code) {
        return Code.all(code, new Code(List.of(), Set.of(variable)));
    }
}
