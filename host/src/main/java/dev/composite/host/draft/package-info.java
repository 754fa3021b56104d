/** Finds sources' keys and matches from their values and names, to start a definition from. */
@NullMarked
package dev.composite.host.draft;

import org.jspecify.annotations.NullMarked;
