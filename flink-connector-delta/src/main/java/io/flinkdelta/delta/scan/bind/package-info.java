/** Checks a DDL's columns against a version's schema, and binds them to physical columns. */
package io.flinkdelta.delta.scan.bind;
