/** The {@code composite} command. */
@NullMarked
package dev.composite.cli;

import org.jspecify.annotations.NullMarked;
