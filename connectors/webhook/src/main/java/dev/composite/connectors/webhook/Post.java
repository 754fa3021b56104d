package dev.composite.connectors.webhook;

/** A notice as it is sent. The id is the same on each try, so that a receiver can tell a repeat. */
record Post(String id, String body) {}
