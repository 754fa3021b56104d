/** The benchmark: generated workloads, and the contenders that take them. It is never shipped. */
@NullMarked
package dev.composite.bench;

import org.jspecify.annotations.NullMarked;
