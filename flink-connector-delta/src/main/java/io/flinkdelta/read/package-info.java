/**
 * Turns a slice into batches of rows: file columns, partition constants and metadata columns side
 * by side, less the rows that a deletion vector removes.
 */
package io.flinkdelta.read;
