/** Builds composites once, and has them rebuilt. */
@NullMarked
package dev.composite.host.build;

import org.jspecify.annotations.NullMarked;
