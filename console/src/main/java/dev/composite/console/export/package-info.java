/** Rows, activity, reviews and previews as JSON and CSV, for the API and the command line alike. */
@NullMarked
package dev.composite.console.export;

import org.jspecify.annotations.NullMarked;
