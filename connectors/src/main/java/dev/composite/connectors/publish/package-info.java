/** Where released windows go. */
@NullMarked
package dev.composite.connectors.publish;

import org.jspecify.annotations.NullMarked;
