/**
 * Turns file slices into batches of rows. It adds partition values and metadata columns, and drops the rows that a
 * deletion vector or the filter removes.
 */
package io.flinkdelta.delta.scan.read;
