package outgrow.grid.source;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A language in which the grid language can stand. */
public enum Host {
    C("""
            _Alignof _Bool _Complex __restrict __restrict__ auto bool break case char const continue default do double else enum
            extern false float for goto if inline int long register restrict return short signed sizeof static struct switch
            true typedef union unsigned void volatile while"""),
    FORTRAN("""
            associate block call case contiguous continue cycle default dimension do double else elseif end endblock enddo
            endif endselect error exit go goto if in integer intent kind logical out parameter precision real return
            select stop then while""");

    /** They depend on their arguments alone. C's also come with f or l at the end. */
    private static final Pattern MATHEMATICS = Pattern.compile(
            "(?:a?(?:sin|cos|tan)h?|atan2|exp(?:2|m1)?|log(?:2|10|1p)?|sqrt|cbrt|pow"
                    + "|hypot|erfc?|[fl]?abs|f?m(?:in|ax)|fma|fmod|floor|ceil(?:ing)?|l{0,2}r(?:ound|int)|trunc|copysign|sign|mod(?:ulo)?|merge|dble"
                    + "|a?n?int|sum|dot_product|m(?:in|ax)val|size|huge|tiny|epsilon|i(?:and|or|eor|shft)|isnan|isfinite)[fl]?");

    private final Pattern keywords;

    Host(String keywords) {
        this.keywords = Pattern.compile(keywords.replaceAll("\\s+", "|"));
    }

    public static Optional<Host> of(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.matches(".*\\.[ch]")
                ? Optional.of(C)
                : Optional.of(FORTRAN).filter(_ -> name.matches(".*\\.[fF](90|95|03|08|18)"));
    }

    /** What a name is known by. */
    public String key(String name) {
        return this == C ? name : name.toLowerCase(Locale.ROOT);
    }

    /** The spelling that {@code names} has for a name in a source. */
    public Optional<String> find(Collection<String> names, String name) {
        return names.stream().filter(each -> key(each).equals(key(name))).findFirst();
    }

    /** The first coordinate. */
    public int origin() {
        return this == C ? 0 : 1;
    }

    public boolean isKeyword(String key) {
        return keywords.matcher(key).matches();
    }

    public boolean isMathematics(String key) {
        return MATHEMATICS.matcher(key).matches();
    }

    public boolean selectsMember(Token token) {
        return this == C ? token.is(".") || token.is("->") : token.is("%");
    }

    public String memberOf(String owner, String member) {
        return owner + (this == C ? "." : "%") + member;
    }

    /** From the slowest dimension to the fastest, or back. */
    public <T> List<T> inSubscriptOrder(List<T> items) {
        return this == C ? items : items.reversed();
    }

    public String subscripts(List<String> items) {
        return this == C ? "[" + String.join("][", items) + "]" : "(" + String.join(", ", items) + ")";
    }

    /** Of two integers; {@code function} is min or max. */
    public String extreme(String function, String one, String other) {
        return (this == C ? "GRID_" + function.toUpperCase(Locale.ROOT) : function) + "(" + one + ", " + other + ")";
    }

    public String choose(String condition, String yes, String no) {
        return this == C
                ? "(" + condition + " ? " + yes + " : " + no + ")"
                : "merge(" + yes + ", " + no + ", " + condition + ")";
    }

    public String all(List<String> conditions) {
        return String.join(this == C ? " && " : " .and. ", conditions);
    }
}
