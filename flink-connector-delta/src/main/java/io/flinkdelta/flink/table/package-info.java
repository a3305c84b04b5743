/** The table source that Flink's planner sees. Start at {@link io.flinkdelta.flink.table.DeltaTableSource}. */
package io.flinkdelta.flink.table;
