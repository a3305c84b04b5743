/** Infers typed views of a version's Variant columns from a sample of its files. */
package io.flinkdelta.delta.scan.infer;
