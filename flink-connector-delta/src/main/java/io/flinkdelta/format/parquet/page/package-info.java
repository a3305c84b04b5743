/** Reads the pages of a column chunk, and decompresses them. */
package io.flinkdelta.format.parquet.page;
