/** The TOML file that defines a grid, its layout and its loops. */
@NullMarked
package outgrow.grid.config;

import org.jspecify.annotations.NullMarked;
