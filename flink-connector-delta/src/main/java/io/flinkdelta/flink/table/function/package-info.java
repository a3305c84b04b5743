/** The SQL functions of {@code LOAD MODULE delta}. Their SQL names are public API, and their classes are not. */
package io.flinkdelta.flink.table.function;
