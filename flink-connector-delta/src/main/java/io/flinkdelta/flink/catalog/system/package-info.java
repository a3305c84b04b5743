/** The system tables, which show a table's history, files and properties. */
package io.flinkdelta.flink.catalog.system;
