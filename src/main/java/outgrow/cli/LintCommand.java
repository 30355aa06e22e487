package outgrow.cli;

import java.io.PrintStream;
import java.util.concurrent.Callable;
import outgrow.ad.lint.Format;
import outgrow.ad.lint.Linter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "lint",
        customSynopsis = "outgrow ad lint --type NAME [--fix | --diff] (FILE... [FLAGS] | -p PATH)",
        description = {
            "Finds what will not compile, or will be wrong, once the type is a class that carries derivatives.",
            "The status is 0 if nothing is left, 1 if findings are, and 2 if the sources could not be checked."
        })
final class LintCommand implements Callable<Integer> {
    @Option(
            names = "--type",
            required = true,
            paramLabel = "NAME",
            description = "The alias that you will change, or double.")
    private String type = "";

    @Option(names = "--fix", description = "Edits the files, and reports what is left.")
    private boolean fix;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (by default) or sarif.")
    private Format format = Format.TEXT;

    @Mixin
    private final ProjectOptions given = new ProjectOptions();

    @Override
    public Integer call() {
        Linter linter = new Linter(given.project(), type);
        if (!fix && !given.diff) {
            Linter.Result result = linter.lint();
            long mendable = result.findings().stream()
                    .filter(finding -> !finding.edits().isEmpty())
                    .count();
            return report(
                    result, System.out, "findings " + result.findings().size() + ", of which --fix mends " + mendable);
        }
        Linter.Mending mending = linter.mend();
        given.deliver(mending.draft());
        return report(
                mending.remaining(),
                given.diff ? System.err : System.out,
                "mended " + mending.mended() + ", files "
                        + mending.draft().changedTexts().size() + ", left to you "
                        + mending.remaining().findings().size());
    }

    private int report(Linter.Result result, PrintStream to, String summary) {
        to.print(format.render(result));
        System.err.println("outgrow: " + summary);
        return result.findings().isEmpty() ? 0 : 1;
    }
}
