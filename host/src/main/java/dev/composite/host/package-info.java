/**
 * What the command line and the console both do. Each of those starts from a {@link
 * dev.composite.host.Host}.
 */
@NullMarked
package dev.composite.host;

import org.jspecify.annotations.NullMarked;
