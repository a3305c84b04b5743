/** The messages between the enumerator and the readers. */
package io.flinkdelta.flink.source.event;
