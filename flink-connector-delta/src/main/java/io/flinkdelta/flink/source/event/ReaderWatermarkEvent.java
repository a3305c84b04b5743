package io.flinkdelta.flink.source.event;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/** The highest watermark that the DDL's expression has given for a reader's rows. It comes before a request for a split. */
@Internal
public record ReaderWatermarkEvent(long watermark) implements SourceEvent {}
