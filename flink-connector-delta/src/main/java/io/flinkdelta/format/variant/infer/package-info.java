/** Summarises Variant values, and chooses a type that takes them all. */
package io.flinkdelta.format.variant.infer;
