/**
 * The Flink source. {@link io.flinkdelta.flink.source.DeltaSource} creates the enumerator, the readers and their
 * serializers.
 */
package io.flinkdelta.flink.source;
