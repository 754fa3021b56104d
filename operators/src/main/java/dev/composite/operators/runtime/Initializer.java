package dev.composite.operators.runtime;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks the method in which Flink has a function set its transient fields, for NullAway. */
@Target(ElementType.METHOD)
public @interface Initializer {}
