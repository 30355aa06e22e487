package outgrow.mesh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import outgrow.compress.ArrayFile;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;

/** Makes a mesh file. Each way returns a line that sums it up. */
public final class Meshes {
    public static final int MOST_REFINEMENTS = 10;

    private static final long MOST_CELLS = (long) Icosahedron.FACES << (2 * MOST_REFINEMENTS);
    private static final long HEAP_BYTES_PER_CELL = 280;

    /** ICON's. */
    private static final double EARTH_RADIUS = 6_371_229;

    private final Environment environment;
    private final Optional<Double> radius;
    private final Path output;

    public Meshes(Environment environment, Optional<Double> radius, Path output) {
        if (radius.isPresent() && !isRadius(radius.get())) {
            throw Failure.misuse(radius.get() + " is not a radius", "Give --radius a positive number of metres.");
        }
        this.environment = environment;
        this.radius = radius;
        this.output = output;
    }

    public String refine(int refinements) throws IOException {
        if (refinements < 0 || refinements > MOST_REFINEMENTS) {
            throw Failure.misuse(
                    "--refinements " + refinements + " is out of range",
                    "Give 0 to %d, for %d to %d cells.".formatted(MOST_REFINEMENTS, Icosahedron.FACES, MOST_CELLS));
        }
        affordable((long) Icosahedron.FACES << (2 * refinements));
        return write(
                () -> Icosahedron.refined(refinements),
                radius.orElse(EARTH_RADIUS),
                "outgrow grid icosahedral --refinements " + refinements,
                false);
    }

    public String convert(Path source) throws IOException {
        try (ArrayFile file = ArrayFile.open(environment, source, "Give --from a complete netCDF file.")) {
            if (Files.exists(output) && Files.isSameFile(source, output)) {
                throw Failure.misuse("the mesh would replace its source, " + source, "Give -o another name.");
            }
            IconFile icon = new IconFile(file, source);
            return write(
                    icon::triangles,
                    radius.or(icon::radius).orElse(EARTH_RADIUS),
                    "outgrow grid icosahedral --from " + source.getFileName(),
                    true);
        }
    }

    /** The work starts once the file is open, so that a wrong name costs no time. */
    private String write(Supplier<Triangles> triangles, double metres, String source, boolean withSourceCells)
            throws IOException {
        return ArrayFile.create(environment, output, file -> {
            Mesh mesh = new Mesh(triangles.get());
            new UgridWriter(file, mesh, metres).write(source, withSourceCells);
            long boundary = mesh.boundaryEdgeCount();
            return "%s: %d cells, %d edges%s, %d vertices"
                    .formatted(
                            output,
                            mesh.cellCount(),
                            mesh.edgeCount(),
                            boundary == 0 ? "" : " (" + boundary + " on the boundary)",
                            mesh.vertexCount());
        });
    }

    /** Areas need its square. */
    static boolean isRadius(double metres) {
        return metres > 0 && metres * metres > 0 && Double.isFinite(4 * Math.PI * metres * metres);
    }

    /** Refuses a mesh before it can exhaust the memory. */
    static int affordable(long cells) {
        if (cells > MOST_CELLS) {
            throw Failure.of(
                    "the mesh has %d cells, and the limit is %d".formatted(cells, MOST_CELLS),
                    "Use a coarser grid, or a part of this one.");
        }
        long bytes = cells * HEAP_BYTES_PER_CELL;
        if (bytes > Runtime.getRuntime().maxMemory()) {
            throw Failure.of(
                    "%d cells need %d MiB of memory, and Java may use %d"
                            .formatted(cells, bytes >> 20, Runtime.getRuntime().maxMemory() >> 20),
                    "Use a coarser grid, or set JDK_JAVA_OPTIONS=-Xmx%dg."
                            .formatted(Math.ceilDiv(bytes * 11 / 10, 1L << 30)));
        }
        return (int) cells;
    }
}
