package dev.composite.formula;

import dev.composite.config.value.Value;
import java.time.ZoneId;
import java.util.function.IntFunction;

/** All that a formula can reach while it runs. */
record Scope(IntFunction<Value> inputs, ZoneId zone) {}
