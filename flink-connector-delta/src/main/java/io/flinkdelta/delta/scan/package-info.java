/**
 * Builds scans of a table. Start at {@link io.flinkdelta.delta.scan.ScanBuilder}, which SQL scans, lookups and system
 * tables all use.
 */
package io.flinkdelta.delta.scan;
