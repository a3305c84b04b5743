/**
 * Serializable descriptions of what a scan reads. A {@link io.flinkdelta.delta.scan.spec.ScanSpec} travels in the job
 * graph, and a {@link io.flinkdelta.delta.scan.spec.FileSlice} in a split.
 */
package io.flinkdelta.delta.scan.spec;
