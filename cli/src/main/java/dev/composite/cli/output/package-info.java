/** What the command prints, for people and for programs. */
@NullMarked
package dev.composite.cli.output;

import org.jspecify.annotations.NullMarked;
