/** A checked definition, with every name resolved to a position: all that a job needs to run. */
@NullMarked
package dev.composite.config.plan;

import org.jspecify.annotations.NullMarked;
