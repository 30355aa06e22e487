package outgrow.driver;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** In an order such that each one's compiler can link programs that also use the ones before it. */
public enum Language {
    C("cc", "c i", "c cpp-output"),
    CXX("c++", "cc cp cpp cxx c++ C CPP ii", "c++ c++-cpp-output"),
    FORTRAN(
            "fc",
            "f F for FOR ftn FTN fpp FPP f77 f90 F90 f95 F95 f03 F03 f08 F08 f18 F18",
            "f77 f95 f77-cpp-input f95-cpp-input");

    private final String command;
    private final String extensions;
    private final String names;

    Language(String command, String extensions, String names) {
        this.command = command;
        this.extensions = extensions;
        this.names = names;
    }

    /** For {@code outgrow cc}, {@code c++} or {@code fc}. */
    public static Optional<Language> ofCommand(String command) {
        return Stream.of(values())
                .filter(language -> language.command.equals(command))
                .findFirst();
    }

    /** The language whose compiler can build all the sources among these words, if there are any. */
    public static Optional<Language> ofSources(List<String> words) {
        return words.stream()
                .filter(word -> !word.startsWith("-"))
                .flatMap(word -> ofFile(word).stream())
                .max(Comparator.naturalOrder());
    }

    static Optional<Language> ofFile(String name) {
        return Stream.of(values())
                .filter(language ->
                        name.contains(".") && lists(language.extensions, name.substring(name.lastIndexOf('.') + 1)))
                .findFirst();
    }

    /** As {@code -x} names it. */
    static Optional<Language> named(String name) {
        return Stream.of(values())
                .filter(language -> lists(language.names, name))
                .findFirst();
    }

    private static boolean lists(String words, String word) {
        return List.of(words.split(" ")).contains(word);
    }
}
