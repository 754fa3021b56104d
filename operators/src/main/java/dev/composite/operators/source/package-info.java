/** Turns what sources hold into additions and retractions. */
@NullMarked
package dev.composite.operators.source;

import org.jspecify.annotations.NullMarked;
