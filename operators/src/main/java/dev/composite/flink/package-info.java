/**
 * Every use of a class that Flink does not mark as public, evolving or experimental, so that an
 * upgrade of Flink has one place to look. The package spans the modules operators, job and host.
 */
@NullMarked
package dev.composite.flink;

import org.jspecify.annotations.NullMarked;
