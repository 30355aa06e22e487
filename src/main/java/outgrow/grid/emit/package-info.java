/** Writes the grid language as C or Fortran with directives. */
@NullMarked
package outgrow.grid.emit;

import org.jspecify.annotations.NullMarked;
