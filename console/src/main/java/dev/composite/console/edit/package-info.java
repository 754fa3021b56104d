/**
 * Changing definitions: their text, the forms that edit it, and what a definition from the console
 * may read.
 */
@NullMarked
package dev.composite.console.edit;

import org.jspecify.annotations.NullMarked;
