/** The DataStream API. Start at {@link io.flinkdelta.source.DeltaSource}. */
package io.flinkdelta.source;
