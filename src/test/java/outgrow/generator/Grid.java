package outgrow.generator;

/** An array of {@code n} rows and {@code m} columns of an unsigned type, and the C that goes with its layout. */
record Grid(String name, String type, Layout layout) {
    enum Layout {
        FLAT,
        VLA,
        ROWS_IN_SLAB,
        MALLOC_PER_ROW,
        /** Each row is allocated by one thread, and freed by another. */
        ROWS_FROM_TEAM,
        STATIC,
        STACK,
        /** One field of an array of structs, whose other fields are other grids. */
        FIELD,
        /** Part of a block, with other grids right before and after it. */
        POOLED
    }

    String at(String row, String column) {
        return switch (layout) {
            case FLAT, POOLED -> "%s[%s * m + %s]".formatted(name, grouped(row), column);
            case FIELD -> "cells[%s * m + %s].%s".formatted(grouped(row), column, name);
            default -> "%s[%s][%s]".formatted(name, row, column);
        };
    }

    /** Statements for the start of the program. Static grids and fields are declared outside it. */
    String allocation() {
        return expand(
                switch (layout) {
                    case FLAT -> "TYPE *NAME = malloc(n * m * sizeof *NAME);\n";
                    case VLA -> "TYPE (*NAME)[m] = malloc(n * sizeof *NAME);\n";
                    case ROWS_IN_SLAB -> """
                TYPE **NAME = malloc(n * sizeof *NAME);
                NAME[0] = calloc(n * m, sizeof **NAME);
                for (int i = 1; i < n; i++) NAME[i] = NAME[0] + i * m;
                """;
                    case MALLOC_PER_ROW -> """
                TYPE **NAME = malloc(n * sizeof *NAME);
                for (int i = 0; i < n; i++) NAME[i] = malloc(m * sizeof **NAME);
                """;
                    case ROWS_FROM_TEAM -> """
                TYPE **NAME = malloc(n * sizeof *NAME);
                #pragma omp parallel for
                for (int i = 0; i < n; i++) NAME[i] = malloc(m * sizeof **NAME);
                """;
                    case STACK -> "TYPE NAME[n][m];\n";
                    case POOLED -> "TYPE *NAME = carve(&unused, n * m, sizeof *NAME);\n";
                    case STATIC, FIELD -> "";
                });
    }

    String release() {
        return expand(
                switch (layout) {
                    case FLAT, VLA -> "free(NAME);\n";
                    case ROWS_IN_SLAB -> "free(NAME[0]);\nfree(NAME);\n";
                    case MALLOC_PER_ROW -> "for (int i = 0; i < n; i++) free(NAME[i]);\nfree(NAME);\n";
                    case ROWS_FROM_TEAM -> """
                #pragma omp parallel for
                for (int i = 0; i < n; i++) free(NAME[n - 1 - i]);
                free(NAME);
                """;
                    case STATIC, STACK, FIELD, POOLED -> "";
                });
    }

    /** How a called function receives it. Empty if the function sees it anyway, or through {@code cells}. */
    String parameter() {
        return expand(
                switch (layout) {
                    case FLAT, POOLED -> "TYPE *NAME";
                    case VLA, STACK -> "TYPE NAME[n][m]";
                    case ROWS_IN_SLAB, MALLOC_PER_ROW, ROWS_FROM_TEAM -> "TYPE **NAME";
                    case STATIC, FIELD -> "";
                });
    }

    private String expand(String template) {
        return template.replace("TYPE", type).replace("NAME", name);
    }

    private static String grouped(String expression) {
        return expression.contains(" ") ? "(" + expression + ")" : expression;
    }
}
