/**
 * Reads and writes the Variant binary encoding: see VariantEncoding.md of the Parquet format.
 *
 * <p>The classes are cursors and buffers that one thread reuses, so that no row allocates an object. They check every
 * length and offset before they use it.
 */
package io.flinkdelta.format.variant.binary;
