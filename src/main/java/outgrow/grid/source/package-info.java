/** Finds the grid language, and the declarations around it, in C and Fortran that is otherwise left alone. */
@NullMarked
package outgrow.grid.source;

import org.jspecify.annotations.NullMarked;
