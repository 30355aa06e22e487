/** The commands: they parse arguments and call the driver. */
@NullMarked
package outgrow.cli;

import org.jspecify.annotations.NullMarked;
