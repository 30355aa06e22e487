package outgrow.profile.trace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that a rank had loaded, at {@code base} plus its own addresses. */
public record Image(long base, long start, long end, long modifiedSeconds, Path file) {
    static Image parse(String line) {
        String[] words = line.split(" ", 5);
        return new Image(
                Long.parseLong(words[0]),
                Long.parseLong(words[1]),
                Long.parseLong(words[2]),
                Long.parseLong(words[3]),
                Path.of(words[4]));
    }

    /** Whether it is the file that ran, as far as its date tells. */
    public boolean isUnchanged() {
        try {
            return Files.getLastModifiedTime(file).toInstant().getEpochSecond() == modifiedSeconds;
        } catch (IOException e) {
            return false;
        }
    }

    public boolean holds(long address) {
        return start <= address && address < end;
    }

    public boolean isMpi() {
        return String.valueOf(file.getFileName()).startsWith("libmpi");
    }

    public boolean isSystemLibrary() {
        return file.toString()
                .matches(
                        "(/usr)?/lib(64)?/.*\\.so[.\\d]*|.*/lib(mpi|open-|pmix|hdf5|netcdf|omp|gcc_s|stdc|outgrow-trace)[^/]*");
    }
}
