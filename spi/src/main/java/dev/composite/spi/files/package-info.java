/** Gives a file to the format that it is in. */
@NullMarked
package dev.composite.spi.files;

import org.jspecify.annotations.NullMarked;
