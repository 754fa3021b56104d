/** Decides which windows are published, and holds the others back. A window is a checkpoint. */
@NullMarked
package dev.composite.operators.gate;

import org.jspecify.annotations.NullMarked;
