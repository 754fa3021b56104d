/** The web console and its JSON API, over a workspace's files and the store. It has no Flink. */
@NullMarked
package dev.composite.console;

import org.jspecify.annotations.NullMarked;
