package outgrow.netcdf;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A C prototype, which takes one line where its Fortran interface takes many. */
record CFunction(String result, String name, List<Parameter> parameters) {
    private static final Pattern PROTOTYPE = Pattern.compile("(?m)^(\\w+ \\*?)(\\w+)\\((.*)\\);$");
    private static final Pattern PARAMETER = Pattern.compile("(const )?(\\w+ \\*?)(\\w+)(\\[])?");

    static String interfaces(String prototypes) {
        return PROTOTYPE
                .matcher(prototypes)
                .results()
                .map(match -> new CFunction(match.group(1), match.group(2), parseParameters(match.group(3))))
                .map(function -> function.interfaceBody().indent(4))
                .collect(joining("", "  interface\n", "  end interface\n"));
    }

    private static List<Parameter> parseParameters(String list) {
        Matcher matcher = PARAMETER.matcher(list);
        return matcher.results()
                .map(match ->
                        new Parameter(match.group(2), match.group(3), match.group(1) != null, match.group(4) != null))
                .toList();
    }

    private String interfaceBody() {
        return """
                %s function %s(%s) bind(c)
                  import
                %send function
                """.formatted(
                        result.endsWith("*") ? "type(c_ptr)" : fortranType(result),
                        name,
                        parameters.stream().map(Parameter::name).collect(joining(", ")),
                        parameters.stream()
                                .map(parameter -> parameter.declaration().indent(2))
                                .collect(joining()));
    }

    private static String fortranType(String cType) {
        return switch (cType.replace("*", "").strip()) {
            case "char" -> "character(kind=c_char)";
            case "int" -> "integer(c_int)";
            case "size_t" -> "integer(c_size_t)";
            case "ptrdiff_t" -> "integer(c_ptrdiff_t)";
            case "float" -> "real(c_float)";
            case "void" -> "type(c_ptr)";
            default -> throw new IllegalArgumentException("no Fortran type for " + cType);
        };
    }

    record Parameter(String type, String name, boolean constant, boolean array) {
        /** Results are optional: an absent one is a null pointer, which netCDF takes as "not wanted". */
        String declaration() {
            boolean byReference = array || (type.endsWith("*") && !type.startsWith("void"));
            String passing = !byReference ? "value" : constant ? "intent(in)" : "optional";
            return "%s, %s :: %s%s".formatted(fortranType(type), passing, name, array ? "(*)" : "");
        }
    }
}
