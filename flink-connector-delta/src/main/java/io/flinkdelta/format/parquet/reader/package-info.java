/**
 * Reads Parquet files into column vectors. Start at {@link io.flinkdelta.format.parquet.reader.ParquetReader}.
 *
 * <p>The wanted struct type is matched against the file's schema, which gives a tree of column readers. Its leaves
 * decode pages into levels and values. Structs, arrays and maps take their nulls and offsets from the levels of one
 * leaf below them.
 */
package io.flinkdelta.format.parquet.reader;
