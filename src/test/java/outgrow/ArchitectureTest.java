package outgrow;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md point down. */
class ArchitectureTest {
    /** Directories may use those after them. base, os and the codecs use each other, as do trace and net. */
    private static final List<String> RUNTIME_LAYERS = List.of(
            "runtime",
            "checkpoint|pmpi|typecheck|mpi",
            "netcdf",
            "io",
            "openmp",
            "memory",
            "net|trace",
            "os|base|codec|bounded|tool|include");

    private static final Pattern INCLUDE = Pattern.compile("#include \"(\\w+)/");

    @Test
    void javaPackages() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("cli")
                .definedBy("outgrow.cli")
                .layer("ad")
                .definedBy("outgrow.ad..")
                .layer("clang")
                .definedBy("outgrow.clang")
                .layer("verify")
                .definedBy("outgrow.verify")
                .layer("checkpoint")
                .definedBy("outgrow.checkpoint")
                .optionalLayer("profile")
                .definedBy("outgrow.profile..")
                .layer("explain")
                .definedBy("outgrow.explain")
                .layer("machine")
                .definedBy("outgrow.machine")
                .layer("report")
                .definedBy("outgrow.report")
                .layer("mesh")
                .definedBy("outgrow.mesh")
                .layer("compress")
                .definedBy("outgrow.compress")
                .layer("tune")
                .definedBy("outgrow.tune")
                .layer("grid")
                .definedBy("outgrow.grid..")
                .layer("driver")
                .definedBy("outgrow.driver")
                .layer("distribute")
                .definedBy("outgrow.distribute")
                .layer("typecheck")
                .definedBy("outgrow.typecheck")
                .layer("analysis")
                .definedBy("outgrow.analysis")
                .layer("llvm")
                .definedBy("outgrow.llvm")
                .optionalLayer("netcdf")
                .definedBy("outgrow.netcdf")
                .layer("diagnostics")
                .definedBy("outgrow.diagnostics")
                .whereLayer("cli")
                .mayOnlyAccessLayers(
                        "ad",
                        "clang",
                        "verify",
                        "tune",
                        "grid",
                        "checkpoint",
                        "mesh",
                        "compress",
                        "profile",
                        "explain",
                        "machine",
                        "report",
                        "driver",
                        "diagnostics")
                .whereLayer("ad")
                .mayOnlyAccessLayers("clang", "driver", "analysis", "llvm", "report", "diagnostics")
                .whereLayer("clang")
                .mayOnlyAccessLayers("diagnostics")
                .whereLayer("profile")
                .mayOnlyAccessLayers("explain", "machine", "report", "driver", "diagnostics")
                .whereLayer("explain")
                .mayOnlyAccessLayers("driver", "distribute", "analysis", "llvm", "report", "diagnostics")
                .whereLayer("machine")
                .mayOnlyAccessLayers("report", "driver", "diagnostics")
                .whereLayer("report")
                .mayOnlyAccessLayers("diagnostics")
                .whereLayer("checkpoint")
                .mayOnlyAccessLayers("compress", "driver", "diagnostics")
                .whereLayer("mesh")
                .mayOnlyAccessLayers("compress", "driver", "diagnostics")
                .whereLayer("compress")
                .mayOnlyAccessLayers("driver", "diagnostics")
                .whereLayer("verify")
                .mayOnlyAccessLayers("driver", "diagnostics")
                .whereLayer("tune")
                .mayOnlyAccessLayers("verify", "driver", "grid", "diagnostics")
                .whereLayer("grid")
                .mayOnlyAccessLayers("diagnostics")
                .whereLayer("driver")
                .mayOnlyAccessLayers("grid", "distribute", "typecheck", "netcdf", "llvm", "diagnostics")
                .whereLayer("distribute")
                .mayOnlyAccessLayers("analysis", "llvm", "diagnostics")
                .whereLayer("typecheck")
                .mayOnlyAccessLayers("llvm", "diagnostics")
                .whereLayer("analysis")
                .mayOnlyAccessLayers("llvm", "diagnostics")
                .whereLayer("llvm")
                .mayOnlyAccessLayers("diagnostics")
                .whereLayer("netcdf")
                .mayOnlyAccessLayers("diagnostics")
                .whereLayer("diagnostics")
                .mayNotAccessAnyLayer()
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("outgrow"));
    }

    @Test
    void runtimeDirectories() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("runtime"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file);
                String directory = file.getParent().getFileName().toString();
                assertThat(INCLUDE.matcher(text).results().map(include -> layerOf(include.group(1))))
                        .as("layers that %s includes", file)
                        .allMatch(layer -> layer >= layerOf(directory));
                assertThat(!text.contains("<mpi.h>") || file.endsWith("net/transport.c") || directory.matches("p?mpi"))
                        .as("%s calls MPI", file)
                        .isTrue();
                assertThat(!text.contains("<sys/mman.h>") || directory.equals("os"))
                        .as("%s maps memory", file)
                        .isTrue();
            }
        }
    }

    private static int layerOf(String directory) {
        return RUNTIME_LAYERS.indexOf(
                RUNTIME_LAYERS.stream().filter(directory::matches).findFirst().orElseThrow());
    }
}
