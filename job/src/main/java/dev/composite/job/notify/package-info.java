/** What a receiver of notices is told, and when. */
@NullMarked
package dev.composite.job.notify;

import org.jspecify.annotations.NullMarked;
