/** Searches for the fastest configuration of a grid. */
@NullMarked
package outgrow.tune;

import org.jspecify.annotations.NullMarked;
