/** The records that flow between operators. */
@NullMarked
package dev.composite.operators.flow;

import org.jspecify.annotations.NullMarked;
