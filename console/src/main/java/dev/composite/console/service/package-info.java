/** What the pages and the API both do. */
@NullMarked
package dev.composite.console.service;

import org.jspecify.annotations.NullMarked;
