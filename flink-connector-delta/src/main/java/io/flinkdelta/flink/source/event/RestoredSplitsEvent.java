package io.flinkdelta.flink.source.event;

import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/** A reader reports, when it starts, the ids of the splits and receipts in its restored state. */
@Internal
public record RestoredSplitsEvent(List<Long> ids) implements SourceEvent {}
