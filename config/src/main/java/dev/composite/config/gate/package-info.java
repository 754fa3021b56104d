/** The gate's checks, as plain functions of counts: what they measure, and what trips them. */
@NullMarked
package dev.composite.config.gate;

import org.jspecify.annotations.NullMarked;
