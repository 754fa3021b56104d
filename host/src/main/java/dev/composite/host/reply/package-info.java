/**
 * What programs are sent. Each reply is a record, whose components are its JSON properties and give
 * its OpenAPI schema. They may be added to, and are never renamed or removed.
 */
@NullMarked
package dev.composite.host.reply;

import org.jspecify.annotations.NullMarked;
