/**
 * Turns a slice into batches of rows: file columns, partition constants and metadata columns side
 * by side, less the rows that a deletion vector or the filter removes.
 */
package io.flinkdelta.read;
