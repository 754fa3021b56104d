package dev.composite.spi;

/**
 * A message that was found in a target.
 *
 * @param version 0 if it does not say
 * @param content its value, in any form that is equal for equal values
 * @param isOwn whether this composite has written it, and not someone by hand
 */
public record TargetMessage(
    String key, long version, boolean removed, String content, boolean isOwn) {}
