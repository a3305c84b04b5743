package io.flinkdelta.source;

import org.apache.flink.api.connector.source.SourceEvent;

/** A reader confirms that it has received its latest split. */
record SplitAckEvent() implements SourceEvent {}
