/**
 * The lookup join. {@code LookupCache} is what the tasks of a TaskManager share, {@code CacheLoader} brings it to a
 * version, and {@code RowSegment} holds its rows.
 */
package io.flinkdelta.flink.table.lookup;
