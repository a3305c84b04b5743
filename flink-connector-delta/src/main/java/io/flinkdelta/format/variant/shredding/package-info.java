/**
 * Reads typed paths of a Variant column, however a file shreds it: see VariantShredding.md of the Parquet format.
 *
 * <p>For each file, a {@link io.flinkdelta.format.variant.shredding.ProjectionReader} builds a tree of
 * {@link io.flinkdelta.format.variant.shredding.PathReader}s. Each follows the shredded columns as far as they go, and
 * searches the encoded bytes from there. Columns are decoded on demand, so {@code value} is not read while
 * {@code typed_value} has every row.
 */
package io.flinkdelta.format.variant.shredding;
