/** The product's own tables: what is published, what is wrong with it, and its history. */
@NullMarked
package dev.composite.store;

import org.jspecify.annotations.NullMarked;
