/** Binds a query's columns to a version, and turns that version's files into splits. */
package io.flinkdelta.plan;
