/** How a command or a request is refused, and what keeps a table from being up to date. */
@NullMarked
package dev.composite.host.failure;

import org.jspecify.annotations.NullMarked;
