/** Collapses joined rows into the table's rows: winners, roll-ups and formulas. */
@NullMarked
package dev.composite.operators.rollup;

import org.jspecify.annotations.NullMarked;
