package io.flinkdelta.source;

import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;

/** A reader reports, when it starts, the ids of the splits and receipts in its restored state. */
record RestoredSplitsEvent(List<Long> ids) implements SourceEvent {}
