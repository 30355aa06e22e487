/** Finds what breaks when a class takes the place of a floating-point type, and mends it. */
@NullMarked
package outgrow.ad.lint;

import org.jspecify.annotations.NullMarked;
