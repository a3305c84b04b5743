/** Converts the values that a Parquet column stores to the type that the query reads. */
package io.flinkdelta.format.parquet.convert;
