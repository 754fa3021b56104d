/** Compares rows with what they should be: in a definition's tests, and in its targets. */
@NullMarked
package dev.composite.host.check;

import org.jspecify.annotations.NullMarked;
