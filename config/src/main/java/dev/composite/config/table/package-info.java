/** What a job publishes and the store keeps: rows, findings, and the state of the whole table. */
@NullMarked
package dev.composite.config.table;

import org.jspecify.annotations.NullMarked;
