/** Connections as a job carries them, and their secrets, which resolve only when one is opened. */
@NullMarked
package dev.composite.config.connection;

import org.jspecify.annotations.NullMarked;
