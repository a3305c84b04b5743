package io.flinkdelta.split;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One version of one table, as a query reads it. All the splits of that version share it.
 *
 * @param commitTime epoch milliseconds; for a snapshot, looked up only if the query reads it
 */
@Internal
public record BoundVersion(
        String tableId, long version, @Nullable Long commitTime, Binding binding) implements Serializable {}
