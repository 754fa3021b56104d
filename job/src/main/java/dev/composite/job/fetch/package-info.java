/**
 * How sources that are polled, and those that are read from a log, enter the dataflow.
 *
 * <pre>
 * Fetcher ─ Spool ─ Handover ─ FetchingReader ─ each source's table
 * </pre>
 *
 * A thread beside the task does all the waiting, so no server holds up a checkpoint. It hands over
 * only what is complete, so a read that fails halfway changes nothing.
 */
@NullMarked
package dev.composite.job.fetch;

import org.jspecify.annotations.NullMarked;
