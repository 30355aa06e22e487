package outgrow.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.InputFile;

/** Command lines that come as text: response files, and what {@code mpicc -show} prints. */
public final class Words {
    private static final int MAX_NESTING = 32;

    private Words() {}

    /** Splits at white space. Quotes group, and a backslash takes the next character as it is, as in GNU tools. */
    public static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\' && i + 1 < text.length()) {
                char escaped = text.charAt(++i);
                if (escaped != '\n') {
                    word.append(escaped);
                    inWord = true;
                }
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
                inWord = true;
            } else if (quote != 0 || !Character.isWhitespace(c)) {
                word.append(c);
                inWord = true;
            } else if (inWord) {
                words.add(word.toString());
                word.setLength(0);
                inWord = false;
            }
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }

    /** Replaces each {@code @FILE} with the words in that file. */
    public static List<String> expandResponseFiles(List<String> arguments) {
        return expand(arguments, 0);
    }

    private static List<String> expand(List<String> arguments, int nesting) {
        List<String> expanded = new ArrayList<>();
        for (String argument : arguments) {
            if (!argument.startsWith("@") || !Files.exists(Path.of(argument.substring(1)))) {
                expanded.add(argument); // clang says what is wrong with it
            } else if (nesting == MAX_NESTING) {
                throw Failure.misuse("the response file " + argument + " includes itself", "Remove the cycle.");
            } else {
                InputFile file = new InputFile(Path.of(argument.substring(1)), "Name a file of flags after @.");
                expanded.addAll(expand(split(file.text()), nesting + 1));
            }
        }
        return expanded;
    }
}
