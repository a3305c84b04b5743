/** Parses commits, checkpoints and checksum files into actions. */
package io.flinkdelta.delta.log.parse;
