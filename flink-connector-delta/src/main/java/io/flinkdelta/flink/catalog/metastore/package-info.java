/** What a catalog asks for the names of its tables: a warehouse folder, Unity Catalog, the Hive Metastore or Glue. */
package io.flinkdelta.flink.catalog.metastore;
