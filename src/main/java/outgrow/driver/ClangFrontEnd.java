package outgrow.driver;

import java.util.List;
import java.util.Optional;

record ClangFrontEnd(Clang clang, Language language, Optional<Netcdf> netcdf) implements FrontEnd {
    @Override
    public Command command() {
        Command command = language == Language.CXX ? clang.command().with("--driver-mode=g++") : clang.command();
        return command.with("-Qunused-arguments");
    }

    @Override
    public List<String> translate(List<String> flags) {
        return flags;
    }

    @Override
    public List<String> unoptimisedIrFlags() {
        // The last keeps the linker from copying a library's variables to where they would not be shared.
        return List.of(
                "-Xclang",
                "-disable-llvm-passes",
                "-Xclang",
                "-disable-O0-optnone",
                "-fno-direct-access-external-data");
    }

    @Override
    public List<String> fullDebugFlags() {
        return List.of("-g", "-fstandalone-debug");
    }

    @Override
    public List<String> includeFlags(CompilerArguments.Argument source) {
        return netcdf.map(Netcdf::compileFlags).orElse(List.of());
    }
}
