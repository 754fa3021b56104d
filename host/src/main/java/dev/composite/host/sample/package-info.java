/** Looks at the start of a source, outside any job. */
@NullMarked
package dev.composite.host.sample;

import org.jspecify.annotations.NullMarked;
