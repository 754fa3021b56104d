/** Values as bytes. State, shuffles and spools hold nothing else. */
@NullMarked
package dev.composite.packed;

import org.jspecify.annotations.NullMarked;
