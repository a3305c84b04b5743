/** Skips row groups and pages by their statistics, dictionaries, bloom filters and column indexes. */
package io.flinkdelta.format.parquet.pruning;
