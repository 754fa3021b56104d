/**
 * Starts composites' jobs in this process, keeps them running, and follows edits to their
 * definitions.
 */
@NullMarked
package dev.composite.host.supervise;

import org.jspecify.annotations.NullMarked;
