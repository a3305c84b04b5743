/** Binds a query's columns to a version, and turns the files that it needs into splits. */
package io.flinkdelta.plan;
