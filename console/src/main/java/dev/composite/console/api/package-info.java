/** The JSON API. */
@NullMarked
package dev.composite.console.api;

import org.jspecify.annotations.NullMarked;
