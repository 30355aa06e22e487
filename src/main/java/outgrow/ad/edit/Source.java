package outgrow.ad.edit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file to parse, and its flags. {@code database} is where they come from, if they are not the command line's. */
public record Source(Path file, List<String> flags, Optional<Path> database) {
    private static final Pattern WITH_PATH =
            Pattern.compile("(-I|-isystem|-iquote|-idirafter|-include|-imacros)(?!-pch)(.*)");
    private static final Pattern WITH_VALUE = Pattern.compile("-[DUx]|-isysroot|--sysroot|-target");
    private static final Pattern DROPPED_WITH_VALUE =
            Pattern.compile("-(o|MF|MT|MQ|MJ|Xclang|Xlinker|mllvm|include-pch|L|l)");

    /** The flags that change what a source means. Another compiler's other flags would only be refused. */
    private static final Pattern KEPT = Pattern.compile(
            "-[DUx].+|--?std(lib)?=.*|--(sysroot|gcc-toolchain|target)=.*|-m(arch=.*|avx.*|sse.*|fma|32|64)"
                    + "|-f(no-)?(exceptions|rtti|(un)?signed-char|ms-extensions|char8_t)|-nostdinc.*|-pthread|-ansi");

    /** Takes the flags out of a compiler's words, as they hold in a directory. */
    static Source of(Path file, List<String> words, Path directory, Optional<Path> database) {
        List<String> flags = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            Matcher path = WITH_PATH.matcher(word);
            if (path.matches() && (rest.hasNext() || !path.group(2).isEmpty())) {
                String name = path.group(2).isEmpty() ? rest.next() : path.group(2);
                // A forced include may be on the search path.
                boolean isSearched =
                        path.group(1).matches("-include|-imacros") && !Files.exists(directory.resolve(name));
                flags.addAll(List.of(
                        path.group(1),
                        isSearched ? name : directory.resolve(name).toString()));
            } else if (WITH_VALUE.matcher(word).matches() && rest.hasNext()) {
                flags.addAll(List.of(word, rest.next()));
            } else if (DROPPED_WITH_VALUE.matcher(word).matches() && rest.hasNext()) {
                rest.next();
            } else if (word.matches("-[fq]openmp(=.*)?")) {
                flags.add("-D_OPENMP=201511"); // libclang would hide the statements under the directives.
            } else if (KEPT.matcher(word).matches()) {
                flags.add(word);
            }
        }
        return new Source(file, List.copyOf(flags), database);
    }

    /** Whether the dialect is C++17 or later. */
    public boolean isModern() {
        return flags.stream().noneMatch(flag -> flag.matches("--?std=.*\\+\\+(98|03|0x|11|1y|14)|-ansi"));
    }
}
