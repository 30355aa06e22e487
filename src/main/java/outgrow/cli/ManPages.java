package outgrow.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import outgrow.diagnostics.Outputs;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes a page for each command, from the same descriptions as its help. */
final class ManPages {
    private ManPages() {}

    static void write(CommandSpec command, Path directory) {
        String name = command.qualifiedName("-");
        StringBuilder page = new StringBuilder(".TH " + name.toUpperCase(Locale.ROOT) + " 1 \"\" Outgrow\n");
        List<String> description = List.of(command.usageMessage().description());
        page.append(".SH NAME\n" + escaped(name) + " \\- " + escaped(description.getFirst()) + "\n");
        page.append(".SH SYNOPSIS\n.nf\n"
                + escaped(command.commandLine().getHelp().synopsis(0).strip()) + "\n.fi\n");
        page.append(".SH DESCRIPTION\n");
        description.forEach(
                line -> page.append(line.isEmpty() ? ".PP" : escaped(line)).append('\n'));
        page.append(command.args().stream().allMatch(ArgSpec::hidden) ? "" : ".SH OPTIONS\n");
        command.args().stream()
                .filter(argument -> !argument.hidden())
                .forEach(argument -> entry(page, labelOf(argument), argument.description()));
        List<CommandSpec> inner = command.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .distinct()
                .toList();
        page.append(inner.isEmpty() ? "" : ".SH COMMANDS\n");
        for (CommandSpec each : inner) {
            entry(page, each.qualifiedName("-") + "(1)", each.usageMessage().description()[0]);
            write(each, directory);
        }
        page.append(".SH SEE ALSO\nThe manual, in lib/outgrow/docs of the installation.\n");
        Outputs.write(directory.resolve(name + ".1"), page.toString());
        Stream.of(command.aliases())
                .forEach(alias ->
                        Outputs.write(directory.resolve("outgrow-" + alias + ".1"), ".so man1/" + name + ".1\n"));
    }

    private static String labelOf(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                : argument.paramLabel();
    }

    private static void entry(StringBuilder page, String label, String... text) {
        page.append(".TP\n\\fB" + escaped(label) + "\\fR\n" + escaped(String.join(" ", text)) + "\n");
    }

    private static String escaped(String text) {
        return text.replace("\\", "\\e").replace("-", "\\-").replaceAll("(?m)^[.']", "\\\\&$0");
    }
}
