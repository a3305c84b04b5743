package io.flinkdelta.flink.source.state;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The first version of which readers had not emitted every row when a state was stored.
 *
 * @param since when that version was committed or first seen, in epoch milliseconds. It is null if the version did not
 *     exist yet
 */
@Internal
public record Undelivered(long version, @Nullable Long since) {}
