package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.cli.GridOptions.Named;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Outputs;
import outgrow.grid.Translator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "translate",
        customSynopsis = "outgrow grid translate --grid CONFIG.toml [-o DIR] FILE-or-DIRECTORY... [FLAGS]",
        description = "Shows the C or Fortran that the grid language becomes.")
final class TranslateCommand implements Callable<Integer> {
    @Mixin
    private final GridOptions options = new GridOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Writes all files here, translated or as they are. Without it, prints the sources.")
    private Optional<Path> output = Optional.empty();

    @Override
    public Integer call() throws IOException {
        List<Named> files = new ArrayList<>(options.files(output));
        Translator translator = options.translator(files);
        if (options.words.stream().anyMatch(word -> Files.isDirectory(Path.of(word)))) {
            translator.requireAllNames();
        }
        Map<Path, byte[]> texts = new LinkedHashMap<>();
        translator
                .translations(true)
                .forEach(translation -> texts.put(GridOptions.absolute(translation.file()), translation.bytes()));
        if (output.isPresent()) {
            write(output.get(), withHeaders(files, texts.keySet()), texts);
            return 0;
        }
        for (Named named : files) {
            if (Translator.canTranslate(named.file())) {
                System.out.writeBytes(
                        texts.getOrDefault(GridOptions.absolute(named.file()), Files.readAllBytes(named.file())));
            }
        }
        System.out.flush();
        return 0;
    }

    /** A translated source needs its translated headers. */
    private static List<Named> withHeaders(List<Named> files, Set<Path> translated) {
        Set<Path> named =
                files.stream().map(each -> GridOptions.absolute(each.file())).collect(Collectors.toSet());
        Path home = GridOptions.absolute(files.getFirst().file().resolveSibling(""));
        return Stream.concat(
                        files.stream(),
                        translated.stream()
                                .filter(header -> !named.contains(header))
                                .map(header -> new Named(
                                        header,
                                        header.startsWith(home) ? home.relativize(header) : header.getFileName())))
                .toList();
    }

    private static void write(Path directory, List<Named> files, Map<Path, byte[]> texts) throws IOException {
        Set<Path> sources = new HashSet<>();
        for (Named named : files) {
            sources.add(named.file().toRealPath());
        }
        Set<Path> targets = new HashSet<>();
        for (Named named : files) {
            Path target = directory.resolve(named.relative());
            if (!targets.add(target) || (Files.exists(target) && sources.contains(target.toRealPath()))) {
                throw Failure.misuse(
                        "the translation of " + named.file() + " would replace " + target,
                        "Give -o a directory of its own, and name a directory that holds all sources.");
            }
        }
        for (Named named : files) {
            Path target = directory.resolve(named.relative());
            byte[] text = texts.get(GridOptions.absolute(named.file()));
            Outputs.directory(target.resolveSibling(""));
            try {
                if (text == null) {
                    Files.copy(named.file(), target, StandardCopyOption.REPLACE_EXISTING);
                } else {
                    Files.write(target, text);
                }
            } catch (IOException e) {
                throw Outputs.failed(target, e);
            }
        }
    }
}
