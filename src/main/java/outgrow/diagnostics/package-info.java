/** The one way to tell the user that something is wrong, and to read and write the files that they name. */
@NullMarked
package outgrow.diagnostics;

import org.jspecify.annotations.NullMarked;
