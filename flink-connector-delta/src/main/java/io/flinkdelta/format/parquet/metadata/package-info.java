/** A Parquet file's footer, schema and offset index. */
package io.flinkdelta.format.parquet.metadata;
