/** What becomes of any connector's failures: retries, pauses and redaction. */
@NullMarked
package dev.composite.job.failure;

import org.jspecify.annotations.NullMarked;
