/**
 * Reads Parquet files into column vectors.
 *
 * <p>A caller opens a {@link io.flinkdelta.parquet.ParquetReader} with the struct type that it
 * wants. That type is matched against the file's own schema, giving a tree of column readers. At
 * its leaves, pages are decoded into levels and values, and values are converted to the wanted
 * type. Structs, arrays and maps take their nulls and offsets from the levels of one leaf below
 * them.
 *
 * <p>A {@link io.flinkdelta.parquet.Pruner} leaves out row groups and pages, by what a {@link
 * io.flinkdelta.parquet.Probe} finds in the statistics and indexes of each of a filter's columns.
 */
package io.flinkdelta.parquet;
