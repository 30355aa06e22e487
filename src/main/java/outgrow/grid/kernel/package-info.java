/** What a loop over a grid means: its points, its accesses, and which loops may be fused. */
@NullMarked
package outgrow.grid.kernel;

import org.jspecify.annotations.NullMarked;
