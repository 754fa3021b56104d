package dev.composite.config.definition;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Whether an edit of a property can change the rows, the notes or the errors, and so needs a
 * rebuild. Every property of a definition, a source and a column declares it. It is a stored
 * format.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface AffectsRows {
  boolean value();
}
