package outgrow.mesh;

import static outgrow.compress.ArrayFile.GLOBAL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import outgrow.compress.ArrayFile;

/** Writes a mesh by the UGRID 1.0 conventions. */
final class UgridWriter {
    private static final int FORMAT_VERSION = 1;

    private static final String PRIMAL = "mesh";
    private static final String DUAL = "dual_mesh";
    private static final String CELL = "cell";
    private static final String EDGE = "edge";
    private static final String VERTEX = "vertex";

    /** UGRID allows an edge no missing node, and readers turn a table with a fill value into reals. */
    private static final List<String> ALWAYS_FULL =
            List.of("cell_vertices", "cell_edges", "edge_vertices", "dual_edge_nodes");

    private final ArrayFile file;
    private final Mesh mesh;
    private final Geometry geometry;

    /** They wait for the last definition, and make their values one at a time to save memory. */
    private final List<Runnable> writes = new ArrayList<>();

    UgridWriter(ArrayFile file, Mesh mesh, double radius) {
        this.file = file;
        this.mesh = mesh;
        this.geometry = new Geometry(mesh, radius);
    }

    void write(String source, boolean withSourceCells) {
        file.setAttribute(GLOBAL, "Conventions", "CF-1.11 UGRID-1.0");
        file.setAttribute(GLOBAL, "outgrow_mesh_version", FORMAT_VERSION);
        file.setAttribute(GLOBAL, "source", source);
        file.setAttribute(GLOBAL, "sphere_radius", geometry.radius);
        file.defineDimension(CELL, mesh.cellCount());
        file.defineDimension(EDGE, mesh.edgeCount());
        file.defineDimension(VERTEX, mesh.vertexCount());
        file.defineDimension("two", 2);
        file.defineDimension("three", 3);
        file.defineDimension("six", Mesh.VALENCE);

        definePlaces(CELL, "circumcentre", geometry.cellCentres);
        definePlaces(EDGE, "middle of the edge", geometry.edgeMiddles);
        definePlaces(VERTEX, "vertex", mesh.triangles.vertices);
        defineMeasure("cell_area", "area of the triangle", "m2", geometry::cellAreas);
        defineMeasure("vertex_area", "area of the dual cell", "m2", geometry::vertexAreas);
        defineMeasure("edge_length", "distance between the vertices", "m", geometry::edgeLengths);
        defineMeasure("dual_edge_length", "distance between the circumcentres", "m", geometry::dualEdgeLengths);
        defineTables();
        if (withSourceCells) {
            file.defineIntegers("cell_source_index", CELL);
            describeData("cell_source_index", CELL, "index of the cell in the source file, from 0");
            writes.add(() -> file.write("cell_source_index", mesh.triangles.sourceCells));
        }
        definePrimal();
        // UGRID has no way to describe the open polygons at a boundary.
        if (mesh.boundaryEdgeCount() == 0) {
            defineDual();
        }
        file.endDefinitions();
        writes.forEach(Runnable::run);
    }

    private void defineTables() {
        defineTable("cell_vertices", "three", "corners, anticlockwise", () -> mesh.triangles.cornerVertices);
        defineTable("cell_edges", "three", "edge n joins corners n and n + 1", () -> mesh.cellEdges);
        defineTable("cell_cells", "three", "the cell across edge n", mesh::cellCells);
        defineSigns("cell_edge_sign", "three", "1 where the normal points out of the cell", mesh::cellEdgeSigns);
        defineTable("edge_cells", "two", "the normal points from the first to the second", () -> mesh.edgeCells);
        defineTable("edge_vertices", "two", "the first cell is left of the way between them", () -> mesh.edgeVertices);
        defineTable("vertex_edges", "six", "edges, anticlockwise", () -> mesh.vertexEdges);
        defineTable("vertex_cells", "six", "cell n lies between edges n and n + 1", mesh::vertexCells);
        defineTable("vertex_vertices", "six", "the vertex at the far end of edge n", mesh::vertexVertices);
        defineSigns("vertex_edge_sign", "six", "1 where the normal points anticlockwise", mesh::vertexEdgeSigns);
    }

    private void definePrimal() {
        defineTopology(PRIMAL, "triangles", CELL, VERTEX);
        connect(PRIMAL, "face_node", "cell_vertices");
        connect(PRIMAL, "face_edge", "cell_edges");
        connect(PRIMAL, "face_face", "cell_cells");
        connect(PRIMAL, "edge_node", "edge_vertices");
        connect(PRIMAL, "edge_face", "edge_cells");
    }

    private void defineDual() {
        // A variable can have only one role, and edge_cells has its own.
        defineTable("dual_edge_nodes", "two", "the same as edge_cells", () -> mesh.edgeCells);
        defineTopology(DUAL, "hexagons and pentagons around the vertices", VERTEX, CELL);
        connect(DUAL, "face_node", "vertex_cells");
        connect(DUAL, "face_edge", "vertex_edges");
        connect(DUAL, "face_face", "vertex_vertices");
        connect(DUAL, "edge_node", "dual_edge_nodes");
    }

    private void defineTopology(String name, String meaning, String face, String node) {
        file.defineIntegers(name);
        file.setAttribute(name, "cf_role", "mesh_topology");
        file.setAttribute(name, "long_name", meaning);
        file.setAttribute(name, "topology_dimension", 2);
        file.setAttribute(name, "node_coordinates", coordinatesOf(node));
        file.setAttribute(name, "edge_coordinates", coordinatesOf(EDGE));
        file.setAttribute(name, "face_coordinates", coordinatesOf(face));
        file.setAttribute(name, "edge_dimension", EDGE);
        file.setAttribute(name, "face_dimension", face);
        writes.add(() -> file.write(name, new int[1]));
    }

    private void connect(String topology, String relation, String table) {
        String role = relation + "_connectivity";
        file.setAttribute(topology, role, table);
        file.setAttribute(table, "cf_role", role);
    }

    private void definePlaces(String location, String meaning, Points points) {
        defineAngle(location + "_lon", "longitude", "degrees_east", meaning, () -> points.map(Vector::longitude));
        defineAngle(location + "_lat", "latitude", "degrees_north", meaning, () -> points.map(Vector::latitude));
    }

    private void defineAngle(String name, String kind, String units, String meaning, Supplier<double[]> radians) {
        file.defineReals(name, locationOf(name));
        file.setAttribute(name, "standard_name", kind);
        file.setAttribute(name, "long_name", kind + " of the " + meaning);
        file.setAttribute(name, "units", units);
        writes.add(() -> file.write(
                name, Arrays.stream(radians.get()).map(Math::toDegrees).toArray()));
    }

    private void defineMeasure(String name, String meaning, String units, Supplier<double[]> values) {
        file.defineReals(name, locationOf(name));
        describeData(name, locationOf(name), meaning);
        file.setAttribute(name, "units", units);
        writes.add(() -> file.write(name, values.get()));
    }

    private void defineTable(String name, String width, String meaning, Supplier<int[]> values) {
        file.defineIntegers(name, locationOf(name), width);
        file.setAttribute(name, "long_name", meaning);
        file.setAttribute(name, "start_index", 0);
        if (!ALWAYS_FULL.contains(name)) {
            file.setAttribute(name, "_FillValue", Mesh.NONE);
        }
        writes.add(() -> file.write(name, values.get()));
    }

    private void defineSigns(String name, String width, String meaning, Supplier<int[]> values) {
        file.defineIntegers(name, locationOf(name), width);
        describeData(name, locationOf(name), meaning);
        writes.add(() -> file.write(name, values.get()));
    }

    private void describeData(String name, String location, String meaning) {
        file.setAttribute(name, "long_name", meaning);
        file.setAttribute(name, "mesh", PRIMAL);
        file.setAttribute(name, "location", location.equals(CELL) ? "face" : location.equals(EDGE) ? "edge" : "node");
        file.setAttribute(name, "coordinates", coordinatesOf(location));
    }

    /** Each variable is named after its location. */
    private static String locationOf(String variable) {
        return variable.replaceFirst("^(?:dual_)?([a-z]+)_.*", "$1");
    }

    private static String coordinatesOf(String location) {
        return location + "_lon " + location + "_lat";
    }
}
