/** Where released windows go. */
@NullMarked
package dev.composite.job.publish;

import org.jspecify.annotations.NullMarked;
