/**
 * What the command needs of its process and its machine: exit statuses, signals, logs, folders and
 * locks.
 */
@NullMarked
package dev.composite.cli.process;

import org.jspecify.annotations.NullMarked;
