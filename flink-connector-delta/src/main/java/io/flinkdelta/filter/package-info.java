/**
 * A query's filter, with SQL's three values. A {@link io.flinkdelta.filter.RowFilter} applies it to rows
 * in Flink's place, and must give exactly what Flink's own code would. A {@link
 * io.flinkdelta.filter.Skipper} applies it to what is known of many rows, and may be unsure but never wrong.
 */
package io.flinkdelta.filter;
