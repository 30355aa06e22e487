/** Finds the tools, and runs them to compile, link and launch. */
@NullMarked
package outgrow.driver;

import org.jspecify.annotations.NullMarked;
