package outgrow.grid.kernel;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.grid.config.Configuration;
import outgrow.grid.config.Grid;
import outgrow.grid.source.Host;
import outgrow.grid.source.Tree;

/** The sources under a configuration. */
public final class Program {
    private final Configuration configuration;
    private final Tree tree;
    private final Set<String> takenNames;

    public Program(Configuration configuration, Tree tree) {
        this.configuration = configuration;
        this.tree = tree;
        takenNames = tree.all().stream()
                .flatMap(source ->
                        Pattern.compile("\\b\\w++(?<=_)").matcher(source.text()).results())
                .map(name -> name.group().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    public Configuration configuration() {
        return configuration;
    }

    public Grid grid() {
        return configuration.grid();
    }

    public Tree tree() {
        return tree;
    }

    public Storage storage(Host host) {
        return new Storage(configuration, host);
    }

    /** A variable of the translation, which no source has. That of a dimension is its coordinate. */
    public String variable(String name) {
        String fresh = name + "_";
        while (takenNames.contains(fresh.toLowerCase(Locale.ROOT))) {
            fresh += "_";
        }
        return fresh;
    }

    /** Follows the configuration's macros. */
    OptionalLong valueOf(Sum sum, Host host) {
        Sum value = host.find(configuration.macros().keySet(), sum.symbol())
                .map(configuration.macros()::get)
                .map(text -> Sum.of(text).plus(sum.constant()))
                .orElse(sum);
        return value.isNumber() ? OptionalLong.of(value.constant()) : OptionalLong.empty();
    }

    /** The identifiers in an expression. */
    static Stream<String> namesIn(String expression) {
        return Pattern.compile("(?<![\\w.%>])[A-Za-z_]\\w*")
                .matcher(expression)
                .results()
                .map(MatchResult::group);
    }
}
