/** Who may do what. */
@NullMarked
package dev.composite.console.access;

import org.jspecify.annotations.NullMarked;
