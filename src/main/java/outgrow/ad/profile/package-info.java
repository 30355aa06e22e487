/** The shape of each function's floating-point data flow, and what it means for differentiating it. */
@NullMarked
package outgrow.ad.profile;

import org.jspecify.annotations.NullMarked;
