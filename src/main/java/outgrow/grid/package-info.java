/** The grid language: from sources and a configuration to OpenMP. */
@NullMarked
package outgrow.grid;

import org.jspecify.annotations.NullMarked;
