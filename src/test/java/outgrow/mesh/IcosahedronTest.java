package outgrow.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.driver.Environment;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** `outgrow grid icosahedral --refinements`. */
class IcosahedronTest {
    @TempDir
    Path directory;

    private StoredMesh refined(int refinements) throws IOException {
        Path file = directory.resolve("mesh.nc");
        new Meshes(Environment.current(), Optional.of(2.0), file).refine(refinements);
        return new StoredMesh(file);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4})
    void coversTheSphereConsistently(int refinements) throws IOException {
        try (StoredMesh mesh = refined(refinements)) {
            assertThat(mesh.cells).isEqualTo(20 << (2 * refinements));
            assertThat(mesh.radius).isEqualTo(2);
            mesh.assertCoversTheSphere();
            mesh.assertConsistent();
        }
    }

    @Test
    void startsFromTheRegularIcosahedron() throws IOException {
        try (StoredMesh mesh = refined(0)) {
            assertThat(mesh.reals("edge_length")).containsOnly(new double[] {2 * Math.atan(2)}, within(1e-14));
            assertThat(mesh.reals("cell_area")).containsOnly(new double[] {16 * Math.PI / 20}, within(1e-14));
        }
    }

    /** The best shape, a hexagon, has 2.4 sqrt(n) edges round n cells. */
    @Test
    void blocksAreCompact() throws IOException {
        try (StoredMesh mesh = refined(5)) {
            for (int blocks : List.of(2, 3, 7, 16, 61, 200)) {
                assertThat(mesh.cutEdges(blocks).max().orElseThrow() / Math.sqrt((double) mesh.cells / blocks))
                        .as("%d blocks", blocks)
                        .isLessThan(6);
            }
            assertThat(IntStream.range(1, mesh.cells)
                            .mapToDouble(cell -> mesh.place("cell", cell).angleTo(mesh.place("cell", cell - 1)))
                            .max()
                            .orElseThrow())
                    .as("the curve's longest step")
                    .isLessThan(3 * mesh.reals("edge_length")[0] / mesh.radius);
        }
    }

    @Test
    void blocksOfEdgesAndVerticesLieWithThoseOfCells() throws IOException {
        try (StoredMesh mesh = refined(5)) {
            int blocks = 7;
            for (String table : List.of("cell_edges", "cell_vertices")) {
                int count = table.equals("cell_edges") ? mesh.edges : mesh.vertices;
                int[] entries = mesh.table(table);
                assertThat(IntStream.range(0, entries.length)
                                .filter(i -> entries[i] * blocks / count != i / 3 * blocks / mesh.cells)
                                .count())
                        .as("entries of %s in another block", table)
                        .isLessThan(entries.length / 20);
            }
        }
    }

    @Test
    void topologiesNameTablesWithTheirRoles() throws IOException {
        try (StoredMesh mesh = refined(1)) {
            for (String topology : List.of("mesh", "dual_mesh")) {
                assertThat(mesh.file.textAttribute(topology, "cf_role")).hasValue("mesh_topology");
                for (String relation : List.of("face_node", "face_edge", "face_face", "edge_node")) {
                    String role = relation + "_connectivity";
                    String table = mesh.file.textAttribute(topology, role).orElseThrow();
                    assertThat(mesh.file.textAttribute(table, "cf_role")).hasValue(role);
                    assertThat(mesh.file.numberAttribute(table, "start_index")).hasValue(0);
                    if (IntStream.of(mesh.table(table)).anyMatch(entry -> entry < 0)) {
                        assertThat(mesh.file.numberAttribute(table, "_FillValue"))
                                .hasValue(-1);
                    }
                }
            }
        }
    }

    /** Users keep data in the order of a mesh, so neither format nor order may change within a version. */
    @Test
    void writesTheStoredSample() {
        Outcome outcome = Shell.in(directory).outgrow("grid", "icosahedral", "--refinements", 1, "-o", "mesh.nc");
        assertThat(outcome.expectSuccess()).isEqualTo("mesh.nc: 80 cells, 120 edges, 42 vertices\n");
        assertThat(directory.resolve("mesh.nc"))
                .hasSameBinaryContentAs(Shell.ROOT.resolve("src/test/resources/formats/mesh-1.nc"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--refinements 11 -o mesh.nc|Give 0 to 10",
                "--refinements 2 --radius NaN -o mesh.nc|a positive number of metres",
                "--refinements 2 --from icon.nc -o mesh.nc|Give either",
                "--refinements 7 -o missing/mesh.nc|a directory that exists"
            })
    void refusesMisuse(String arguments, String remedy) {
        Outcome outcome = Shell.in(directory).outgrow("grid", "icosahedral", List.of(arguments.split(" ", -1)));
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.err()).contains(remedy);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void refusesMoreThanTheMemoryHolds() {
        Outcome outcome = Shell.in(directory)
                .with("JDK_JAVA_OPTIONS", "-Xmx100m")
                .outgrow("grid", "icosahedral", "--refinements", 8, "-o", "mesh.nc");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("1310720 cells need", "JDK_JAVA_OPTIONS=-Xmx1g");
    }
}
