/** Runs a composite's job into a store that is thrown away, to preview it or to explain a row. */
@NullMarked
package dev.composite.host.preview;

import org.jspecify.annotations.NullMarked;
