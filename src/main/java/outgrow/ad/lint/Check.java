package outgrow.ad.lint;

import java.util.Locale;

/** The kinds of finding. */
public enum Check {
    CONVERSION("A number becomes a class by way of the type, which will be two conversions."),
    BOOL("A value is used as a condition."),
    CAST("A value, or a pointer to one, is cast to another type."),
    UNION("A union has a member of the type."),
    LOOKUP("A mathematical function will not be found, or will be ambiguous."),
    VARIADIC("A value is passed through an ellipsis."),
    PASSIVE("A plain floating-point variable is mixed with the type."),
    MEMORY("Values are allocated, copied or cleared as bytes."),
    LIBRARY("A value or its address goes to a library that knows only plain numbers."),
    MPI("Values are given to MPI."),
    CONSTANT("A variable of the type is constexpr."),
    EXPRESSION("Code relies on an expression's having the same type as a variable.");

    private final String summary;

    Check(String summary) {
        this.summary = summary;
    }

    public String id() {
        return "ad-" + name().toLowerCase(Locale.ROOT);
    }

    public String summary() {
        return summary;
    }
}
