/**
 * Reads Parquet files into column vectors.
 *
 * <p>A caller opens a {@link io.flinkdelta.parquet.ParquetReader} with the struct type that it
 * wants. That type is matched against the file's own schema, giving a tree of column readers. At
 * its leaves, pages are decoded into levels and values, and values are converted to the wanted
 * type. Structs, arrays and maps take their nulls and offsets from the levels of one leaf below
 * them.
 */
package io.flinkdelta.parquet;
