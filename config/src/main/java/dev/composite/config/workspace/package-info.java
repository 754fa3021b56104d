/** A folder of definitions, checked together. */
@NullMarked
package dev.composite.config.workspace;

import org.jspecify.annotations.NullMarked;
