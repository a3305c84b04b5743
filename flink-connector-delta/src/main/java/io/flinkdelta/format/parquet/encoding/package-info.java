/**
 * Parquet's encodings and codecs: see Encodings.md and Compression.md of the format. A decoder reads one page, many
 * values at a time, straight into a vector's arrays.
 */
package io.flinkdelta.format.parquet.encoding;
