/** A {@link io.flinkdelta.delta.table.DeltaTable}, its snapshots, and the table features that can be read. */
package io.flinkdelta.delta.table;
