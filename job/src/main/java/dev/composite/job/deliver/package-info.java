/** What every kind of target shares: it is fed from the store, and is never ahead of it. */
@NullMarked
package dev.composite.job.deliver;

import org.jspecify.annotations.NullMarked;
