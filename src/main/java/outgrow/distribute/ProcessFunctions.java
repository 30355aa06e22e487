package outgrow.distribute;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The library functions that use or change the state of the process: its files, its random generator, its life. */
final class ProcessFunctions {
    /** These hand the caller's pointers to the kernel. */
    private static final Set<String> SYSTEM_CALLS = names("""
            access chdir chmod clock_gettime creat faccessat fopen freopen fstat fstatat fstatvfs fxstat getcwd
            getentropy gethostname getrandom getrlimit getrusage link lstat lxstat mkdir mkdirat mkdtemp mkfifo mkstemp
            open openat opendir pipe popen readlink realpath remove rename renameat rmdir setrlimit stat statfs
            fstatfs statvfs symlink sysinfo system times truncate uname unlink unlinkat utime utimes xstat""");

    private static final Set<String> OTHERS = names("""
            clearerr dprintf fclose fdopen feof ferror fflush fgetc fgetpos fgets fgetwc fgetws fileno
            fmemopen fprintf fputc fputs fputwc fputws fread fscanf fseek fseeko fsetpos ftell ftello
            fwprintf fwrite getc getchar getdelim getline gets open_memstream pclose perror printf putc putchar puts
            rewind scanf setbuf setlinebuf setvbuf tmpfile tmpnam ungetc vdprintf vfprintf vfscanf vprintf vscanf wprintf
            close closedir dup dup2 fchmod fcntl fdatasync flock fsync ftruncate ioctl isatty lockf lseek
            posix_fadvise posix_fallocate pread pwrite read readdir readv write writev
            drand48 initstate lrand48 mrand48 rand random seed48 setstate srand srand48 srandom
            asctime clock ctime getenv getopt getopt_long getpid gmtime localtime putenv setenv strtok unsetenv
            atexit at_quick_exit err errx exit on_exit quick_exit warn warnx exit_at_once
            _FortranAArgumentCount _FortranAChdir _FortranACpuTime _FortranADateAndTime _FortranAEtime
            _FortranAExecuteCommandLine _FortranAExit _FortranAFlush _FortranAFseek _FortranAFtell _FortranAGetCwd
            _FortranAGetEnvVariable _FortranAGetPID _FortranAIrand _FortranAPerror _FortranAPutEnv _FortranARand
            _FortranARename _FortranAUnlink access_ flush_ fnum_ getarg_ iargc_ srand_ cxa_atexit
            ctime_r fallocate futimens get_current_dir_name glob localtime_r mktime scandir sendfile strftime timelocal tzset
            gzclose gzeof gzflush gzgets gzopen gzprintf gzputs gzread gzseek gztell gzwrite""");

    private static final List<String> LIBRARY_PREFIXES = List.of(
            "nc_",
            "nf_",
            "H5",
            "_FortranAio",
            "_FortranAStopStatement",
            "_FortranAPauseStatement",
            "_FortranARandom",
            "_FortranASystemClock",
            "_FortranAGetCommand");

    /** What headers and feature macros add to a function's name. */
    private static final Pattern DECORATION =
            Pattern.compile("^\\x01|^__isoc\\d\\d_|^outgrow_|^__|(64)?(_unlocked)?(_chk|_2)?$");

    private ProcessFunctions() {}

    static boolean includes(String name) {
        return isSystemCall(name)
                || OTHERS.contains(plain(name))
                || LIBRARY_PREFIXES.stream().anyMatch(name::startsWith);
    }

    static boolean isSystemCall(String name) {
        return SYSTEM_CALLS.contains(plain(name));
    }

    private static String plain(String name) {
        return DECORATION.matcher(name).replaceAll("");
    }

    private static Set<String> names(String text) {
        return Set.of(text.split("\\s+"));
    }
}
