/** Decides which files to read for each commit of a stream or a changelog. */
package io.flinkdelta.delta.scan.incremental;
