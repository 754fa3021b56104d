/** The layout of keyed state: one packed value per key, and pages for what outgrows it. */
@NullMarked
package dev.composite.operators.state;

import org.jspecify.annotations.NullMarked;
