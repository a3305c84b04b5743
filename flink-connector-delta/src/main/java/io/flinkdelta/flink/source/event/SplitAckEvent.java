package io.flinkdelta.flink.source.event;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/** A reader confirms that it has received its latest split. */
@Internal
public record SplitAckEvent() implements SourceEvent {}
