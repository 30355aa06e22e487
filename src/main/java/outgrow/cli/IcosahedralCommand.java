package outgrow.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.mesh.Meshes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "icosahedral", description = "Writes a triangular mesh of the sphere and its dual, as UGRID netCDF.")
final class IcosahedralCommand implements Callable<Integer> {
    @Option(
            names = "--refinements",
            paramLabel = "N",
            description = "Bisects an icosahedron 0 to " + Meshes.MOST_REFINEMENTS + " times, into 20 * 4^N cells.")
    private @Nullable Integer refinements;

    @Option(names = "--from", paramLabel = "ICON.nc", description = "Takes the triangles of an ICON file instead.")
    private @Nullable Path source;

    @Option(
            names = "--radius",
            paramLabel = "METRES",
            description = "By default the ICON file's sphere_radius, or else the Earth's, 6371229.")
    private Optional<Double> radius = Optional.empty();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The netCDF file to write.")
    private Path output = Path.of("");

    @Override
    public Integer call() throws IOException {
        Meshes meshes = new Meshes(Environment.current(), radius, output);
        if (refinements != null && source == null) {
            System.out.println(meshes.refine(refinements));
        } else if (source != null && refinements == null) {
            System.out.println(meshes.convert(source));
        } else {
            throw Failure.misuse("a mesh needs exactly one origin", "Give either --refinements N or --from ICON.nc.");
        }
        return 0;
    }
}
