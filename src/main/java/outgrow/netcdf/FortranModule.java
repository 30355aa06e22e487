package outgrow.netcdf;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The nf90 interface of netCDF-Fortran, written directly over the C library. It links with {@code -lnetcdf} alone. */
public final class FortranModule {
    private static final List<String> TOPICS = List.of(
            "constants", "conversions", "files", "groups", "dimensions", "variables", "storage", "attributes", "data");

    private static final Pattern EXPORTED = Pattern.compile("(?:interface|function) (nf90_\\w+)");

    private FortranModule() {}

    /** One free-form file that defines the modules {@code typesizes} and {@code netcdf}. */
    public static String source() {
        List<Topic> topics = TOPICS.stream().map(Topic::read).toList();
        String declarations = topics.stream().map(Topic::declarations).collect(joining("\n"));
        String procedures = topics.stream().map(Topic::procedures).collect(joining("\n"));
        return """
                %s
                module netcdf
                  use, intrinsic :: iso_c_binding
                  implicit none
                  private
                %s
                %s
                %s
                contains
                %s
                end module netcdf
                """.formatted(
                        Template.expand("typesizes.f90"),
                        exports(declarations + procedures),
                        CFunction.interfaces(Template.expand("c_functions.txt")),
                        declarations,
                        procedures);
    }

    /** Everything else stays private, so that it cannot clash with a name in the user's program. */
    private static String exports(String code) {
        Stream<String> names = EXPORTED.matcher(code).results().map(match -> match.group(1));
        return names.distinct().map(name -> "  public :: " + name + "\n").collect(joining());
    }

    /** A slice of the module, with a {@code contains} line of its own if it has procedures. */
    private record Topic(String declarations, String procedures) {
        static Topic read(String name) {
            String[] parts = Template.expand(name + ".f90").split("(?m)^contains\\R", 2);
            return new Topic(parts[0], parts.length > 1 ? parts[1] : "");
        }
    }
}
