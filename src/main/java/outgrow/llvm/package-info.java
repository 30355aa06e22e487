/** Typed views over LLVM's C API. */
@NullMarked
package outgrow.llvm;

import org.jspecify.annotations.NullMarked;
