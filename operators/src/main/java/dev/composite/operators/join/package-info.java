/** The links of the join chain. */
@NullMarked
package dev.composite.operators.join;

import org.jspecify.annotations.NullMarked;
