/** Splits, and the queue that makes them from planned files. */
package io.flinkdelta.flink.source.split;
