package outgrow.mesh;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.compress.ArrayFile;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.testing.Shell;

/** `outgrow grid icosahedral --from`. */
class IconFileTest {
    private static final Path REAL_FILES = Path.of("/usr/share/ncarg/data/nug");

    @TempDir
    Path directory;

    private final Triangles globe = Icosahedron.refined(3);
    private final Random random = new Random(1);

    private StoredMesh convert(Path source) throws IOException {
        Path file = directory.resolve("mesh.nc");
        new Meshes(Environment.current(), Optional.empty(), file).convert(source);
        return new StoredMesh(file);
    }

    private Path netcdf(String text) {
        Shell shell = Shell.in(directory);
        shell.run("ncgen", "-o", "icon.nc", shell.write("icon.cdl", "netcdf icon {" + text + "}"))
                .expectSuccess();
        return directory.resolve("icon.nc");
    }

    private static String list(int count, IntFunction<Object> value) {
        return IntStream.range(0, count).mapToObj(value).map(String::valueOf).collect(joining(",\n"));
    }

    /** The vertices of some of the globe's cells, with cells and corners in any order. */
    private List<List<Integer>> shuffled(Predicate<Vector> wanted) {
        List<List<Integer>> cells = new ArrayList<>();
        for (int cell = 0; cell < globe.cellCount(); cell++) {
            if (wanted.test(globe.circumcentre(cell))) {
                int[] all = globe.cornerVertices;
                cells.add(new ArrayList<>(List.of(all[3 * cell], all[3 * cell + 1], all[3 * cell + 2])));
                Collections.shuffle(cells.getLast(), random);
            }
        }
        Collections.shuffle(cells, random);
        return cells;
    }

    private Path gridFile(List<List<Integer>> cells) {
        int vertices = globe.vertices.count();
        return netcdf("""
                dimensions: cell = %d; vertex = %d; nv = 3;
                variables: double vlon(vertex), vlat(vertex); int vertex_of_cell(nv, cell); :sphere_radius = 1000.;
                data: vlon = %s; vlat = %s; vertex_of_cell = %s;
                """.formatted(
                        cells.size(),
                        vertices,
                        list(vertices, i -> globe.vertices.get(i).longitude()),
                        list(vertices, i -> globe.vertices.get(i).latitude()),
                        list(3 * cells.size(), i -> cells.get(i % cells.size()).get(i / cells.size()) + 1)));
    }

    private static void assertTracesItsCells(StoredMesh mesh, IntFunction<Vector> sourceCorner) {
        int[] sources = mesh.table("cell_source_index");
        assertThat(IntStream.of(sources).sorted().toArray())
                .isEqualTo(IntStream.range(0, mesh.cells).toArray());
        assertThat(IntStream.range(0, 3 * mesh.cells))
                .allMatch(corner -> IntStream.range(0, 3)
                        .mapToObj(n -> sourceCorner.apply(3 * sources[corner / 3] + n))
                        .anyMatch(point -> point.angleTo(mesh.corner(corner / 3, corner)) < 1e-5));
    }

    @Test
    void readsAGridFileInAnyOrder() throws IOException {
        List<List<Integer>> cells = shuffled(_ -> true);
        try (StoredMesh mesh = convert(gridFile(cells))) {
            assertThat(mesh.radius).isEqualTo(1000);
            mesh.assertCoversTheSphere();
            mesh.assertConsistent();
            assertTracesItsCells(mesh, i -> globe.vertices.get(cells.get(i / 3).get(i % 3)));
        }
    }

    /** In single precision, with a vertex's longitude given in two ways, and any at the poles. */
    @ParameterizedTest
    @ValueSource(strings = {"", "double clon(cell); clon:units = \"degrees_east\";"})
    void mergesCornersInDegrees(String units) throws IOException {
        List<List<Integer>> cells = shuffled(_ -> true);
        IntFunction<Vector> corner = i -> globe.vertices.get(cells.get(i / 3).get(i % 3));
        Path source = netcdf("""
                dimensions: cell = %d; nv = 3;
                variables: float clon_vertices(cell, nv), clat_vertices(cell, nv); %s
                data: clon_vertices = %s; clat_vertices = %s;
                """.formatted(
                cells.size(),
                units,
                list(
                        3 * cells.size(),
                        i -> Math.abs(corner.apply(i).z()) == 1
                                ? random.nextDouble(360)
                                : Math.toDegrees(corner.apply(i).longitude()) + 360 * random.nextInt(2)),
                list(3 * cells.size(), i -> Math.toDegrees(corner.apply(i).latitude()))));
        try (StoredMesh mesh = convert(source)) {
            mesh.assertCoversTheSphere();
            mesh.assertConsistent();
            assertTracesItsCells(mesh, corner);
        }
    }

    @Test
    void aLimitedAreaHasABoundary() throws IOException {
        try (StoredMesh mesh = convert(gridFile(shuffled(centre -> centre.x() < -0.65)))) {
            mesh.assertConsistent();
            assertThat(mesh.vertices - mesh.edges + mesh.cells).isEqualTo(1);
            assertThat(mesh.boundaryEdges()).isPositive();
            assertThat(IntStream.range(0, mesh.vertices))
                    .as("the gap round a vertex comes last")
                    .allMatch(vertex -> IntStream.range(0, mesh.valence(vertex) - 1)
                            .allMatch(n -> mesh.at("vertex_cells", vertex, n) >= 0));
            assertThat(mesh.cutEdges(4)).allMatch(cut -> cut < 3 * Math.sqrt(mesh.cells / 4.0));
            assertThat(mesh.file.has("dual_mesh")).isFalse();
        }
    }

    @Test
    void cellsMayTouchAtAVertexOnly() throws IOException {
        try (StoredMesh mesh = convert(gridFile(shuffled(_ -> random.nextBoolean())))) {
            mesh.assertConsistent();
        }
    }

    @Test
    void readsRealOutput() throws IOException {
        Path source = REAL_FILES.resolve("triangular_grid_ICON.nc");
        assumeTrue(Files.exists(source));
        try (StoredMesh mesh = convert(source);
                ArrayFile icon = ArrayFile.open(Environment.current(), source, "")) {
            mesh.assertCoversTheSphere();
            mesh.assertConsistent();
            double[] longitudes = icon.reals("clon");
            double[] latitudes = icon.reals("clat");
            int[] sources = mesh.table("cell_source_index");
            assertThat(IntStream.range(0, mesh.cells))
                    .as("ICON's own centres")
                    .allMatch(cell -> Vector.at(longitudes[sources[cell]], latitudes[sources[cell]])
                                    .angleTo(mesh.place("cell", cell))
                            < 1e-9);
            assertThat(mesh.cutEdges(16)).allMatch(cut -> cut < 6 * Math.sqrt(mesh.cells / 16.0));
        }
    }

    @Test
    void dataWithoutCoordinatesNamesItsGrid() {
        assertRefused(netcdf(":uuidOfHGrid = \"f25aa6bc\";"), "neither vlon", "its uuidOfHGrid is f25aa6bc");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0, 0, .1, .1 | 1, 2, 2, 4, 3, 0 | vertex_of_cell(2, 1) is 0, but the vertices are numbered from 1 to 4",
                "0, 0, .1, .1 | 1, 2, 2, 4, 3, 5 | vertex_of_cell(2, 1) is 5",
                "0, 0, .1, .1 | 1, 2, 2, 4, 3, 4 | cell 1 has no area",
                "0, 0, .1, 0  | 1, 1, 2, 2, 3, 4 | cell 1 has no area",
                "0, 0, .1, .1 | 1, 1, 2, 2, 3, 4 | cells 0 and 1 overlap",
                "0, 0, NaN, 0 | 1, 2, 2, 4, 3, 3 | vlat(2) is NaN",
                "0, 0, 45, 45 | 1, 2, 2, 4, 3, 3 | vlat(2) is 45.0, which is out of range for radians"
            })
    void namesTheFaultyEntry(String latitudes, String corners, String cause) {
        assertRefused(netcdf("""
                dimensions: cell = 2; vertex = 4; nv = 3;
                variables: double vlon(vertex), vlat(vertex); vlon:units = "radian"; int vertex_of_cell(nv, cell);
                data: vlon = 0, .1, 0, .1; vlat = %s; vertex_of_cell = %s;
                """.formatted(latitudes, corners)), cause, "count from 0");
    }

    @Test
    void refusesOtherPolygons() {
        assertRefused(
                netcdf("dimensions: n = 9; nv = 6; variables: double clon_vertices(n, nv), clat_vertices(n, nv);"),
                "clon_vertices has the shape (9, 6), and needs (cells, 3)",
                "a grid of triangles");
    }

    /** Six cells that do not close round their vertex have seven edges there. */
    @Test
    void refusesSevenEdgesAtAVertex() {
        assertRefused(
                netcdf("""
                dimensions: cell = 6; nv = 3;
                variables: double clon_vertices(cell, nv), clat_vertices(cell, nv);
                data: clon_vertices = %s; clat_vertices = %s;
                """.formatted(
                                list(18, i -> 0.8 * (i / 3 + i % 3)), list(18, i -> i % 3 == 0 ? Math.PI / 2 : 1.4))),
                "more than 6 edges meet at a corner of cell 0",
                "an icosahedral grid");
    }

    @Test
    void refusesWhatIsNotNetcdf() {
        Path source = Shell.in(directory).write("icon.nc", "This is not a netCDF file.\n");
        assertThatThrownBy(() -> convert(source)).hasMessageContainingAll("cannot read " + source, "Give --from");
    }

    @Test
    void keepsItsSource() {
        Path source = gridFile(shuffled(_ -> true));
        assertThatThrownBy(() -> new Meshes(Environment.current(), Optional.empty(), source).convert(source))
                .hasMessageContaining("would replace its source");
    }

    private void assertRefused(Path source, String cause, String remedy) {
        assertThatThrownBy(() -> convert(source))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(source + ": error: ")
                .hasMessageContainingAll(cause, remedy);
        assertThat(directory.resolve("mesh.nc")).doesNotExist();
    }
}
