/** What a connector implements if it needs Flink's own source API. It may change. */
@NullMarked
package dev.composite.spi.flink;

import org.jspecify.annotations.NullMarked;
