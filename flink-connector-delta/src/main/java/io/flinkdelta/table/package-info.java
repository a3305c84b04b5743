/** Talks to Flink's planner: the factory, its options and the pushdowns. */
package io.flinkdelta.table;
