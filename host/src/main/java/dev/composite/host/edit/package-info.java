/**
 * Changes a workspace's files: a definition's text without losing its comments, and a data file
 * whole or not at all.
 */
@NullMarked
package dev.composite.host.edit;

import org.jspecify.annotations.NullMarked;
