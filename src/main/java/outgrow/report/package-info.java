/** JSON files and HTML pages. */
@NullMarked
package outgrow.report;

import org.jspecify.annotations.NullMarked;
