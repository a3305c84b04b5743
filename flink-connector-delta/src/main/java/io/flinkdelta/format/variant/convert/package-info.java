/**
 * Converts Variant values to declared types. Shredded columns, unshredded columns and the SQL functions all use
 * {@link io.flinkdelta.format.variant.convert.VariantConverter}, so their results agree.
 */
package io.flinkdelta.format.variant.convert;
