/** What routes are made of. */
@NullMarked
package dev.composite.console.http;

import org.jspecify.annotations.NullMarked;
