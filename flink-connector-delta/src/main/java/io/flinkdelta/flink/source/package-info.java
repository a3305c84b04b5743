/**
 * The Flink source. {@link io.flinkdelta.flink.source.DeltaScanSource} creates the enumerator, the readers and their
 * serializers.
 */
package io.flinkdelta.flink.source;
