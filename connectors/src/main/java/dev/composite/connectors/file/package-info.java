/** Finds a source's files, and reads their records. */
@NullMarked
package dev.composite.connectors.file;

import org.jspecify.annotations.NullMarked;
