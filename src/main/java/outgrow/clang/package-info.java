/** Views over libclang's syntax tree. */
@NullMarked
package outgrow.clang;

import org.jspecify.annotations.NullMarked;
