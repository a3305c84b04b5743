/** A read-only Flink catalog of Delta tables. */
package io.flinkdelta.flink.catalog;
