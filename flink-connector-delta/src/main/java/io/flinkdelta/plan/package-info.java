/** Binds a query's columns to versions, and turns the files that it needs of a snapshot and of commits into splits. */
package io.flinkdelta.plan;
