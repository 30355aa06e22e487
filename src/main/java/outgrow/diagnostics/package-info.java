/** The one way to tell the user that something is wrong. */
@NullMarked
package outgrow.diagnostics;

import org.jspecify.annotations.NullMarked;
