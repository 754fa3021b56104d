/** Rows as Kafka Connect's JSON has them, in files and in topics. */
@NullMarked
package dev.composite.spi.connect;

import org.jspecify.annotations.NullMarked;
