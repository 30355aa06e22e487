package outgrow.mesh;

import static outgrow.mesh.Mesh.NONE;
import static outgrow.mesh.Mesh.VALENCE;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.compress.ArrayFile;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Place;
import outgrow.diagnostics.Problem;

/** Reads the triangles of one of ICON's grid files, or of a file with the bounds of its cells, and checks them. */
final class IconFile {
    private static final String CORNERS = "vertex_of_cell";
    private static final String REPAIR = "Repair the file, or get a new copy. Indices in this message count from 0.";

    /** Lets a pole pass that was rounded to single precision. */
    private static final double MOST_LATITUDE = Math.PI / 2 * (1 + 1e-6);

    /** Both -180 to 180 and 0 to 360 degrees are in use, and a cell's bounds may pass their ends. */
    private static final double MOST_LONGITUDE = 4 * Math.PI;

    /** A cell with less area, as a share of its longest side's square, has no usable circumcentre. */
    private static final double LEAST_PLUMPNESS = 1e-6;

    private final ArrayFile file;
    private final Path path;

    IconFile(ArrayFile file, Path path) {
        this.file = file;
        this.path = path;
    }

    Optional<Double> radius() {
        return file.numberAttribute(ArrayFile.GLOBAL, "sphere_radius").stream()
                .filter(Meshes::isRadius)
                .boxed()
                .findFirst();
    }

    Triangles triangles() {
        Triangles triangles;
        if (Stream.of("vlon", "vlat", CORNERS).allMatch(file::has)) {
            triangles = fromTable();
        } else if (file.has("clon_vertices") && file.has("clat_vertices")) {
            triangles = fromBounds();
        } else {
            throw failure(
                    "it has neither vlon, vlat and vertex_of_cell, nor clon_vertices and clat_vertices",
                    file.textAttribute(ArrayFile.GLOBAL, "uuidOfHGrid")
                            .map(uuid ->
                                    "Name the grid file that belongs to this data; its uuidOfHGrid is " + uuid + ".")
                            .orElse("Name an ICON grid file, or output that includes the bounds of its cells."));
        }
        turnAnticlockwise(triangles);
        checkJoints(triangles);
        return triangles;
    }

    private Triangles fromTable() {
        int cells = cellsOf(CORNERS, 0, "(3, cells)");
        long[] shape = file.shape("vlon");
        if (shape.length != 1 || shape[0] > 3L * cells) {
            throw wrongShape("vlon", "(vertices), with at most three for each cell");
        }
        Points vertices = points("vlon", "vlat", "vlon");
        int[] table = file.integers(CORNERS);
        int[] corners = new int[table.length];
        for (int corner = 0; corner < corners.length; corner++) {
            int vertex = table[corner % 3 * cells + corner / 3];
            if (vertex < 1 || vertex > vertices.count()) {
                throw failure(
                        "%s(%d, %d) is %d, but the vertices are numbered from 1 to %d"
                                .formatted(CORNERS, corner % 3, corner / 3, vertex, vertices.count()),
                        REPAIR);
            }
            corners[corner] = vertex - 1;
        }
        return new Triangles(vertices, corners);
    }

    private Triangles fromBounds() {
        cellsOf("clon_vertices", 1, "(cells, 3)");
        return Corners.merged(points("clon_vertices", "clat_vertices", "clon"));
    }

    private int cellsOf(String variable, int cornerAxis, String wanted) {
        long[] shape = file.shape(variable);
        if (shape.length != 2 || shape[cornerAxis] != 3 || shape[1 - cornerAxis] == 0) {
            throw wrongShape(variable, wanted);
        }
        return Meshes.affordable(shape[1 - cornerAxis]);
    }

    /** Bounds often leave their units to the coordinate that they belong to. */
    private Points points(String longitude, String latitude, String coordinate) {
        if (!Arrays.equals(file.shape(longitude), file.shape(latitude))) {
            throw wrongShape(latitude, "that of " + longitude);
        }
        double[] longitudes = file.reals(longitude);
        double[] latitudes = file.reals(latitude);
        boolean degrees = Stream.of(longitude, latitude, coordinate)
                .filter(file::has)
                .flatMap(variable -> file.textAttribute(variable, "units").stream())
                .findFirst()
                .map(units -> units.toLowerCase(Locale.ROOT).contains("deg"))
                .orElseGet(() -> exceeds(latitudes, MOST_LATITUDE) || exceeds(longitudes, MOST_LONGITUDE));
        toRadians(longitude, longitudes, degrees, MOST_LONGITUDE);
        toRadians(latitude, latitudes, degrees, MOST_LATITUDE);
        return Points.of(longitudes.length, i -> Vector.at(longitudes[i], latitudes[i]));
    }

    private static boolean exceeds(double[] angles, double most) {
        return Arrays.stream(angles).anyMatch(angle -> Math.abs(angle) > most);
    }

    private void toRadians(String variable, double[] angles, boolean degrees, double most) {
        for (int i = 0; i < angles.length; i++) {
            double radians = degrees ? Math.toRadians(angles[i]) : angles[i];
            if (Double.isNaN(radians) || Math.abs(radians) > most) {
                String index = file.shape(variable).length == 1 ? "" + i : i / 3 + ", " + i % 3;
                throw failure(
                        "%s(%s) is %s, which is out of range for %s"
                                .formatted(variable, index, angles[i], degrees ? "degrees" : "radians"),
                        "Correct the value or the attribute 'units'. Indices in this message count from 0.");
            }
            angles[i] = radians;
        }
    }

    private void turnAnticlockwise(Triangles triangles) {
        int[] corners = triangles.cornerVertices;
        for (int cell = 0; cell < triangles.cellCount(); cell++) {
            double longest = 0;
            for (int side = 3 * cell; side < 3 * cell + 3; side++) {
                Vector along = triangles.corner(Triangles.next(side)).minus(triangles.corner(side));
                longest = Math.max(longest, along.length());
            }
            double area = triangles.area(cell);
            if (Math.abs(area) <= LEAST_PLUMPNESS * longest * longest) {
                throw failure("cell " + cell + " has no area: its corners coincide or lie on a line", REPAIR);
            }
            if (area < 0) {
                int second = corners[3 * cell + 1];
                corners[3 * cell + 1] = corners[3 * cell + 2];
                corners[3 * cell + 2] = second;
            }
        }
    }

    private void checkJoints(Triangles triangles) {
        int[] corners = triangles.cornerVertices;
        int[] valences = new int[triangles.vertices.count()];
        // A vertex that is far too crowded would make the search for sides slow.
        for (int corner = 0; corner < corners.length; corner++) {
            if (++valences[corners[corner]] > 2 * VALENCE) {
                throw crowded(corner);
            }
        }
        Sides sides = new Sides(triangles);
        for (int side = 0; side < corners.length; side++) {
            int first = sides.between(sides.start(side), sides.end(side));
            if (first != side) {
                throw failure("cells %d and %d overlap".formatted(first / 3, side / 3), REPAIR);
            }
            // No side starts along this edge at its far end, so that end has not counted it.
            if (sides.opposite(side) == NONE) {
                valences[sides.end(side)]++;
            }
        }
        for (int corner = 0; corner < corners.length; corner++) {
            if (valences[corners[corner]] > VALENCE) {
                throw crowded(corner);
            }
        }
    }

    private Failure crowded(int corner) {
        return failure(
                "more than %d edges meet at a corner of cell %d".formatted(VALENCE, corner / 3),
                "Name an icosahedral grid, or a part of one. Indices in this message count from 0.");
    }

    private Failure wrongShape(String variable, String wanted) {
        String shape = Arrays.toString(file.shape(variable)).replace('[', '(').replace(']', ')');
        return failure(
                variable + " has the shape " + shape + ", and needs " + wanted,
                "Name a grid of triangles, laid out as ICON writes it.");
    }

    private Failure failure(String cause, String remedy) {
        return Failure.of(List.of(Problem.at(new Place(path.toString(), 0, 0), cause, remedy)));
    }
}
