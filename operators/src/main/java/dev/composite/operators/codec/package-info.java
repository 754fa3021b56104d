/** The bytes that travel between operators and lie in state. All of it is a stored format. */
@NullMarked
package dev.composite.operators.codec;

import org.jspecify.annotations.NullMarked;
