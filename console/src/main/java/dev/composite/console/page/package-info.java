/** The pages, and what their templates are given. */
@NullMarked
package dev.composite.console.page;

import org.jspecify.annotations.NullMarked;
