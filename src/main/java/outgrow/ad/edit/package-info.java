/** A user's C++ project: how to parse its files, and how to change them. Texts have a character for each byte. */
@NullMarked
package outgrow.ad.edit;

import org.jspecify.annotations.NullMarked;
