/** The {@link io.flinkdelta.common.io.FileIO} that reads through Flink's file systems. */
package io.flinkdelta.flink.filesystem;
