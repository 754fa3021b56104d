/**
 * Definitions as people write them. These records are the one model: the YAML is bound to them and
 * the JSON Schema is generated from them. Anything may be missing here; the planner says what must
 * not be.
 */
@NullMarked
package dev.composite.config.definition;

import org.jspecify.annotations.NullMarked;
