/** Finds the tables below a warehouse folder. */
package io.flinkdelta.flink.catalog.filesystem;
