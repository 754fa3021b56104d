/** Ends the wait for a database server that has stopped answering. */
@NullMarked
package dev.composite.spi.watchdog;

import org.jspecify.annotations.NullMarked;
