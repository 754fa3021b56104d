/** Applies what an editor's form has sent to a draft. */
@NullMarked
package dev.composite.console.edit;

import org.jspecify.annotations.NullMarked;
