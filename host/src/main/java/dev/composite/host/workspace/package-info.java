/** A workspace's definitions and tables, and what people do to them. */
@NullMarked
package dev.composite.host.workspace;

import org.jspecify.annotations.NullMarked;
