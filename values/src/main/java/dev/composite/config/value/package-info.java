/** The values that cells hold, their conversions, and the keys made from them. */
@NullMarked
package dev.composite.config.value;

import org.jspecify.annotations.NullMarked;
