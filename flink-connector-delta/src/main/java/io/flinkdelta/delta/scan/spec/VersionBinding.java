package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, with the query's columns bound to it. All splits of that version share it.
 *
 * @param commitTime in epoch milliseconds. For a snapshot, it is set only if the query reads it
 */
@Internal
public record VersionBinding(
        String tableId, long version, @Nullable Long commitTime, ColumnBinding binding) implements Serializable {}
