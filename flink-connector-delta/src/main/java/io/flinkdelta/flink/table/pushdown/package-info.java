/** Translates Flink's filter expressions into the connector's predicates. */
package io.flinkdelta.flink.table.pushdown;
