/**
 * Follows a database's log, so that no window holds part of a transaction.
 *
 * <pre>
 * TransactionLog ─ LogFetcher ─ FetchingReader ─ LogRows ─ each source's table
 * </pre>
 */
@NullMarked
package dev.composite.job.log;

import org.jspecify.annotations.NullMarked;
